import { expect, test } from 'vitest';
import { KEY, mockApp } from './rest-apps.ts';

export const BEARER = { headers: { authorization: `Bearer ${KEY}` } };
export const basic = (password) => ({ headers: { authorization: `Basic ${btoa(`${KEY}:${password}`)}` } });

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

/**
 * The tests that every app of one-request tools passes. `hosts` are all that it reaches, and `credential` is what
 * each request must hold, if anything. `fixed` has arguments by tool, in place of samples, and `replyTo` gives a
 * tool's reply, for an app that does not take `{}` as one.
 */
export function testEveryTool(toolkit, { hosts, credential, fixed = {}, replyTo = () => ({}) }) {
  const { slug } = toolkit;
  const argumentsFor = (tool, variant) => ({
    ...(Object.keys(tool.inputSchema().properties).length > 0 && sample(tool.inputSchema(), variant)),
    ...fixed[tool.slug],
  });

  test('every tool reaches the app with the credential where it is wanted', async () => {
    const app = await mockApp(toolkit);
    for (const tool of toolkit.tools) {
      app.answer(replyTo(tool));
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
}
