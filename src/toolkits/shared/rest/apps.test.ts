import { describe, expect, test } from 'vitest';
import { KEY, mockApp } from '../../../../test/support/rest-apps.ts';

const bearer = { headers: { authorization: `Bearer ${KEY}` } };
const basic = (password) => ({ headers: { authorization: `Basic ${btoa(`${KEY}:${password}`)}` } });

/** Each app's hosts, and where it wants its credential. */
const APPS = [
  ['airtable', ['api.airtable.com'], bearer],
  ['calendly', ['api.calendly.com'], bearer],
  ['clickup', ['api.clickup.com'], { headers: { authorization: KEY } }],
  ['confluence', ['acme.atlassian.net'], basic('password')],
  ['discordbot', ['discord.com'], { headers: { authorization: `Bot ${KEY}` } }],
  ['dropbox', ['api.dropboxapi.com', 'content.dropboxapi.com'], bearer],
  ['exa', ['api.exa.ai'], { headers: { 'x-api-key': KEY } }],
  ['firecrawl', ['api.firecrawl.dev'], bearer],
  ['freshdesk', ['acme.freshdesk.com'], basic('X')],
  ['hackernews', ['hn.algolia.com', 'hacker-news.firebaseio.com'], undefined],
  ['hubspot', ['api.hubapi.com'], bearer],
  ['neon', ['console.neon.tech'], bearer],
  ['perplexityai', ['api.perplexity.ai'], bearer],
  ['posthog', ['acme.posthog.com'], bearer],
  ['reddit', ['oauth.reddit.com'], bearer],
  ['sentry', ['sentry.io'], bearer],
  ['serpapi', ['serpapi.com'], { query: { api_key: KEY } }],
  ['shopify', ['acme.myshopify.com'], { headers: { 'x-shopify-access-token': KEY } }],
  ['supabase', ['api.supabase.com'], bearer],
  ['tavily', ['api.tavily.com'], bearer],
];

/** Dropbox takes only the bytes of a file, so its other parts reach no request. */
const FIXED = { DROPBOX_UPLOAD_FILE: { content: { name: 'a.txt', content: 'hello' } } };

/** A value with everything in it that the schema allows. `variant` 1 differs from 0 wherever it can. */
function sample(schema, variant) {
  if (schema.enum) return schema.enum.at(-variant);
  if (schema.anyOf) return sample(schema.anyOf[0], variant);
  switch ([schema.type].flat()[0]) {
    case 'boolean':
      return variant === 0;
    case 'integer':
      return Math.min(Math.max(schema.minimum ?? 0, 1) + variant, schema.maximum ?? Infinity);
    case 'array':
      return [sample(schema.items, variant)];
    case 'object': {
      const fields = Object.entries(schema.properties ?? {}).map(([name, field]) => [
        name,
        sample(field, variant),
      ]);
      return fields.length > 0 ? Object.fromEntries(fields) : { key: variant };
    }
    default:
      return `t3_text${variant}`;
  }
}

/** The request that a tool makes of these arguments, as text. */
async function requestOf(tool, args) {
  let request = '';
  await tool
    .prepare(args)((made) => {
      request = JSON.stringify(made, (_key, value) =>
        value instanceof URLSearchParams ? String(value) : value,
      );
      throw new Error('Recorded');
    })
    .catch((error) => expect(error.message).toBe('Recorded'));
  return request;
}

const argumentsFor = (tool, variant) => ({
  ...(Object.keys(tool.inputSchema().properties).length > 0 && sample(tool.inputSchema(), variant)),
  ...FIXED[tool.slug],
});

describe.each(APPS)('%s', async (slug, hosts, credential) => {
  const { default: toolkit } = await import(`../../${slug}/index.ts`);

  test('every tool reaches the app with the credential where it is wanted', async () => {
    const app = await mockApp(toolkit);
    for (const tool of toolkit.tools) {
      const [field] = Object.keys(tool.outputSchema().properties);
      app.answer(slug === 'shopify' ? { data: { [field]: {} } } : {});
      await app.run(tool.slug.slice(slug.length + 1), argumentsFor(tool, 0));
      const { url, headers, body } = app.sent();
      expect(app.sent(), tool.slug).toMatchObject(credential ?? {});
      expect(JSON.stringify(headers).includes('authorization'), tool.slug).toBe(
        credential?.headers?.authorization !== undefined,
      );
      expect(url + body, tool.slug).not.toMatch(/undefined|object.Object/);
    }
    expect(app.requests).toHaveLength(toolkit.tools.length);
    expect(new Set(app.requests.map(({ headers }) => headers.host))).toEqual(new Set(hosts));
  });

  test('every argument is described, and changes the request', async () => {
    for (const tool of toolkit.tools) {
      const [args, others] = [argumentsFor(tool, 0), argumentsFor(tool, 1)];
      const request = await requestOf(tool, args);
      for (const [name, { description }] of Object.entries(tool.inputSchema().properties)) {
        expect(description, `${tool.slug} ${name}`).toBeTruthy();
        if (JSON.stringify(args[name]) === JSON.stringify(others[name])) continue;
        expect(await requestOf(tool, { ...args, [name]: others[name] }), `${tool.slug} ${name}`).not.toBe(
          request,
        );
      }
    }
  });

  test('tools have their own slugs, and name only tools that exist', () => {
    const slugs = toolkit.tools.map((tool) => tool.slug);
    expect(toolkit.slug).toBe(slug);
    expect(new Set(slugs).size).toBe(slugs.length);
    const words = JSON.stringify(
      toolkit.tools.map((tool) => [tool.slug, tool.description, tool.inputSchema()]),
    );
    expect(new Set(words.match(new RegExp(`${slug.toUpperCase()}_(?!DEFINED)\\w+`, 'g')))).toEqual(
      new Set(slugs),
    );
  });

  test('what is named for reading is tagged read-only, and what deletes or runs code is destructive', () => {
    for (const { slug, tags } of toolkit.tools) {
      if (/_(GET|LIST|SEARCH|RETRIEVE|READ|VIEW)(_|$)/.test(slug))
        expect(tags, slug).toContain('readOnlyHint');
      if (/_(DELETE|CANCEL|SQL|GRAPH_QL|APPLY)_/.test(slug)) expect(tags, slug).toContain('destructiveHint');
    }
  });
});
