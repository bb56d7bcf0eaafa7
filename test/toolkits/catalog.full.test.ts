import { Ajv2020 } from 'ajv/dist/2020.js';
import { expect, test } from 'vitest';
import { TollgateError } from '../../src/base/errors.ts';
import { buildRequest } from '../../src/credentials/app-request.ts';
import { Credential } from '../../src/credentials/credential.ts';
import { Secret } from '../../src/credentials/secret.ts';
import { Catalog } from '../../src/engine/catalog/catalog.ts';
import { sdkSchemaOf } from '../../src/engine/composio/sdk-schema.ts';
import { MAX_INPUT_SCHEMA, MAX_OUTPUT_SCHEMA } from '../../src/engine/openapi/run/schemas.ts';
import { TAGS } from '../../src/engine/toolkit/tool.ts';
import { CATALOG_FOLDER } from '../../src/toolkits/compiled/files.ts';
import { loadCompiled } from '../../src/toolkits/compiled/load.ts';
import { builtInToolkits } from '../../src/toolkits/index.ts';
import { accountValues } from '../support/account-values.ts';
import { pythonFaultsIn } from '../support/python-sdk.ts';
import { sampleOf } from '../support/samples.ts';

/** Composio's first 70 toolkits, in its own order. */
const MOST_POPULAR = `
  gmail composio github googlecalendar notion googlesheets slack supabase outlook perplexityai twitter googledrive
  googledocs hubspot linear airtable codeinterpreter serpapi jira firecrawl tavily youtube slackbot canvas bitbucket
  googletasks discord figma composio_search reddit cal wrike exa sentry snowflake hackernews elevenlabs
  microsoft_teams asana peopledatalabs shopify linkedin google_maps one_drive docusign discordbot salesforce calendly
  trello apollo semrush mem0 neon weathermap posthog clickup brevo stripe klaviyo browserbase_tool mailchimp attio
  googlemeet text_to_pdf zoho fireflies dropbox shortcut confluence freshdesk`
  .trim()
  .split(/\s+/);
const WRITES = ['createHint', 'updateHint', 'destructiveHint'];

const catalog = new Catalog(builtInToolkits());
const { toolkits } = catalog;
const entries = toolkits.flatMap((toolkit) => toolkit.tools.map((tool) => ({ toolkit, tool })));

/** The names of the rules that do not hold. */
const broken = (rules) => Object.keys(rules).filter((rule) => !rules[rule]);
const faultsOf = (slug, rules) => broken(rules).map((rule) => `${slug}: ${rule}`);

/** An address as an account of the toolkit would fill in its host. */
const withHostOf = (toolkit, url) =>
  url.replace(/^https:\/\/[^/]+/, (origin) =>
    origin.replace(/\{(\w+)\}/g, (_place, name) => accountValues(toolkit)[name]),
  );

test('has 300 distinct toolkits and 20,000 tools', () => {
  expect(toolkits.filter(({ tools }) => tools.length > 0).length).toBeGreaterThanOrEqual(300);
  expect(entries.length).toBeGreaterThanOrEqual(20_000);
  for (const field of ['slug', 'name']) {
    const groups = Map.groupBy(toolkits, (toolkit) => toolkit[field].toLowerCase());
    expect([...groups].filter(([, group]) => group.length > 1).map(([value]) => value)).toEqual([]);
  }
});

test("has 40 of Composio's 70 most popular toolkits", () => {
  expect(MOST_POPULAR).toHaveLength(70);
  expect(
    MOST_POPULAR.filter((slug) => catalog.findToolkit(slug)?.tools.length).length,
  ).toBeGreaterThanOrEqual(40);
});

test('every toolkit has a source, a date and a public HTTPS address, and says how to connect', () => {
  const faults = toolkits.flatMap((toolkit) => {
    const { slug, source, baseUrl, auth, tools, toolCount = tools.length } = toolkit;
    const urls = [
      baseUrl,
      ...auth.flatMap((method) => [method.authorizeUrl || [], method.tokenUrl || []].flat()),
    ].map((url) => withHostOf(toolkit, url));
    const fields = auth.flatMap((method) => method.keys ?? []).map(({ field }) => field);
    return faultsOf(slug, {
      source: source.name !== '' && /^\d{4}(-\d\d){0,2}$/.test(source.date),
      addresses: urls.every(
        (url) =>
          /^https:\/\/[^/]+\.[a-z]{2,}(\/|$)/.test(url) && !/\.local\b|example\.|sandbox|\btest\b/.test(url),
      ),
      auth: auth.length > 0 && new Set(auth.map(({ scheme }) => scheme)).size === auth.length,
      keys: fields.length === 0 || (fields[0] === 'api_key' && new Set(fields).size === fields.length),
      count: toolCount === tools.length && toolCount > 0 === (toolkit.kind !== 'vendor_mcp'),
    });
  });
  expect(faults).toEqual([]);
});

test('a written toolkit keeps the address and the ways to connect that its compiled tools and their accounts need', () => {
  const faults = loadCompiled(CATALOG_FOLDER).flatMap(({ slug, baseUrl, auth }) => {
    const written = catalog.toolkit(slug);
    const fieldsOf = (method) => String(method?.keys?.map(({ field }) => field));
    return faultsOf(slug, {
      address: withHostOf(written, written.baseUrl) === withHostOf(written, baseUrl),
      auth: auth.every((method) =>
        written.auth.some((each) => each.scheme === method.scheme && fieldsOf(each) === fieldsOf(method)),
      ),
    });
  });
  expect(faults).toEqual([]);
});

test('every tool has a slug of its own that a model API takes, a description and tags that agree', () => {
  const faults = entries.flatMap(({ toolkit, tool }) => {
    const { slug, tags, description } = tool;
    const writes = tags.some((tag) => WRITES.includes(tag));
    return faultsOf(slug, {
      form: /^[A-Z][A-Z\d_]*$/.test(slug) && slug.startsWith(`${toolkit.slug.toUpperCase()}_`),
      // A few hand-written tools keep a slug of Composio's that has no room for a client's prefix.
      length: (tool.isCompiled ? `mcp__composio__${slug}` : slug).length <= 64,
      unique: catalog.findTool(slug).tool === tool,
      description: description.trim() !== '' && description.isWellFormed(),
      tags: tags.every((tag) => TAGS.includes(tag)) && writes !== tags.includes('readOnlyHint'),
      'reads, though its name writes':
        writes || !tool.isCompiled || !/^_(CREATE|DELETE|REMOVE|SEND)_/.test(slug.slice(toolkit.slug.length)),
      'deletes, but is not destructive':
        tags.includes('destructiveHint') || !slug.slice(toolkit.slug.length).startsWith('_DELETE_'),
    });
  });
  expect(faults).toEqual([]);
});

/** What Composio's SDK and the model APIs ask of a schema at any depth. Ajv checks the rest of its form. */
function isPortable(schema, root) {
  if (typeof schema !== 'object') return false;
  const target = schema.$ref
    ?.split('/')
    .slice(1)
    .reduce((node, key) => node?.[key], root);
  const within = [
    ...Object.values({ ...schema.properties }),
    ...Object.values({ ...schema.$defs }),
    ...[schema.items, schema.anyOf, schema.oneOf, schema.allOf].flat().filter((part) => part !== undefined),
    ...(typeof schema.additionalProperties === 'object' ? [schema.additionalProperties] : []),
  ];
  const listsItems = ![schema.type].flat().includes('array') || 'items' in schema || 'prefixItems' in schema;
  return (
    (!schema.$ref || target !== undefined) && listsItems && within.every((part) => isPortable(part, root))
  );
}

const ajv = new Ajv2020();

function schemaFaults(tool, input) {
  const rulesFor = (schema, bound) => ({
    root:
      schema.type === 'object' && !['anyOf', 'oneOf', 'allOf', 'enum', 'not'].some((word) => word in schema),
    valid: ajv.validateSchema(schema),
    portable: isPortable(schema, schema),
    size: !tool.isCompiled || JSON.stringify(schema).length <= bound,
  });
  const keys = Object.keys(input.properties ?? {});
  return [
    ...faultsOf(`${tool.slug} input`, {
      ...rulesFor(input, MAX_INPUT_SCHEMA),
      keys: keys.every((key) => /^[a-zA-Z0-9_.-]{1,64}$/.test(key)),
      required: (input.required ?? []).every((key) => keys.includes(key)),
    }),
    ...faultsOf(`${tool.slug} output`, rulesFor(tool.outputSchema(), MAX_OUTPUT_SCHEMA)),
  ];
}

/** Deep parts of a large schema are not shown, so only the error says what they take. */
function valueAskedFor(message, schema, variant) {
  if (message.includes('is missing')) return sampleOf(schema, variant);
  if (message.includes('must be a table')) return {};
  if (message.includes('must be a list')) return [];
  const [, length] = /fewer than (\d+) characters/.exec(message) ?? [];
  if (length) return 'A'.repeat(length);
  return message.includes('number') ? 1 : /must be one of: ([^,.]+)/.exec(message)?.[1];
}

/** Fills in the schema's required arguments, and then whatever an error asks for, as an agent would. */
async function prepareAsAnAgent(tool, input, variant = 0, given = undefined) {
  const args = given ?? (await sampleOf(input, variant));
  try {
    return tool.prepare(args);
  } catch (error) {
    if (!(error instanceof TollgateError)) throw error;
    const path = error.param in input.properties ? [error.param] : (error.param?.match(/[^.[\]]+/g) ?? []);
    const holder = path.slice(0, -1).reduce((value, key) => value?.[key], args);
    const schema = path.reduce((outer, key) => outer?.items ?? outer?.properties?.[key], input);
    const value = await valueAskedFor(error.message, schema ?? {}, variant);
    if (holder && value !== undefined && holder[path.at(-1)] !== value) {
      holder[path.at(-1)] = value;
      return prepareAsAnAgent(tool, input, variant, args);
    }
    if (variant < 2) return prepareAsAnAgent(tool, input, variant + 1);
    throw error;
  }
}

/** The request as it would leave, with "x" for every part of the credential. Nothing is sent. */
async function requestOf(toolkit, run) {
  const credential = new Credential(toolkit.auth[0], new Proxy({}, { get: () => new Secret('x') }));
  return run(async (call) => {
    const body = await buildRequest(toolkit, credential, call);
    return { status: 200, headers: {}, body, url: body.url.href };
  });
}

// One pass, since writing out the schemas is most of the cost.
test('model APIs and the Python SDK accept every schema, and every compiled tool builds a request', {
  timeout: 300_000,
}, async () => {
  const faults = [];
  for (const { toolkit, tool } of entries) {
    const input = tool.inputSchema();
    faults.push(...schemaFaults(tool, input));
    faults.push(...pythonFaultsIn({ slug: tool.slug, input_parameters: sdkSchemaOf(tool, input) }));
    if (!tool.isCompiled) continue;
    try {
      const { method, url, isToApp } = await requestOf(toolkit, await prepareAsAnAgent(tool, input));
      faults.push(
        ...faultsOf(tool.slug, {
          address: isToApp && /^https:(?!.*%7B\w+%7D)/.test(url),
          'DELETE is destructive': method !== 'DELETE' || tool.tags.includes('destructiveHint'),
          'only GET, HEAD and POST read': /GET|HEAD|POST/.test(method) || !tool.tags.includes('readOnlyHint'),
        }),
      );
    } catch (error) {
      faults.push(`${tool.slug}: ${error.message}`);
    }
  }
  expect(faults).toEqual([]);
});
