// The `mcpServers` snippet of a README becomes the fields of an import. It may hold a real key, so no message here
// repeats a value, and the snippet itself goes no further.
import { z } from 'zod';
import { invalidField } from '../../../base/errors.ts';
import { isJsonObject, type JsonObject } from '../../../base/json.ts';
import type { Parts } from '../../../base/parts.ts';
import { validate } from '../../../base/validation.ts';
import { hide } from '../../../credentials/secret.ts';
import { asObject, own } from '../../openapi/json.ts';
import { importRequestSchema, type ParsedImportRequest, SOURCE_FIELDS } from '../wire.ts';
import { isKeyName, optionsIn } from './credentials.ts';
import { type Launch, launchOf } from './launch.ts';
import { parseSnippet } from './snippet-text.ts';

/** The key_variable of a snippet whose key has no variable of its own. */
const INLINE_KEY = 'API_KEY';
const BEARER = /\bBearer +[^\s"']+/;
/** What an editor would fill in, such as ${input:token} or ${workspaceFolder}. */
const EDITOR_VALUE = /\$\{[^}]*\}/;

const text = z.union([z.string(), z.number(), z.boolean()], 'must be text.').transform(String);
const texts = z.record(z.string(), text).nullish();

const entrySchema = z.object({
  command: z.union([z.string(), z.array(text)]).optional(),
  args: z.array(text).nullish(),
  env: texts,
  environment: texts,
  url: z.string().optional(),
  serverUrl: z.string().optional(),
  httpUrl: z.string().optional(),
  headers: texts,
});

type Fields = Partial<Record<keyof ParsedImportRequest, unknown>>;

/** The request with its snippet turned into other fields. Those that it gives itself outrank the snippet's. */
export function withSnippetRead(
  parts: Parts<'mcpSettings'>,
  request: ParsedImportRequest,
): ParsedImportRequest {
  const { mcp_servers, server_name, ...given } = request;
  if (mcp_servers === undefined) {
    if (server_name !== undefined)
      throw invalidField('server_name', 'has no effect without mcp_servers. Remove it.');
    return request;
  }
  const source = SOURCE_FIELDS.find((field) => given[field] !== undefined);
  if (source) throw invalidField(source, 'names a second source beside mcp_servers. Give one of the two.');

  const document = typeof mcp_servers === 'string' ? parseSnippet(mcp_servers) : mcp_servers;
  const { mcp_servers: entry } = validate(z.object({ mcp_servers: entrySchema }), {
    mcp_servers: entryIn(document, server_name),
  });
  const url = entry.url ?? entry.serverUrl ?? entry.httpUrl;
  if (url !== undefined && entry.command !== undefined)
    throw invalidField('mcp_servers', 'has both a command and a url. Keep one of the two.');
  // A whole command line is often put in "command".
  const words =
    typeof entry.command === 'string' && !entry.args
      ? entry.command.trim().split(/\s+/)
      : [entry.command ?? []].flat();
  const launch: Launch = url
    ? { url, headers: Object.entries(entry.headers ?? {}) }
    : launchOf([...words, ...(entry.args ?? [])], Object.keys(parts.mcpSettings.commands));
  const fields =
    'url' in launch
      ? remoteFields(launch, given)
      : packagedFields(launch, entry.env ?? entry.environment ?? {}, given);
  const read = validate(importRequestSchema, fields);
  return {
    ...read,
    ...given,
    ...(read.variables && { variables: { ...read.variables, ...given.variables } }),
  };
}

function isEntry(value: unknown): value is JsonObject {
  const { command, url, serverUrl, httpUrl } = asObject(value);
  return [command, url, serverUrl, httpUrl].some((field) => field !== undefined && !isJsonObject(field));
}

function entryIn(document: unknown, chosen: string | undefined): JsonObject {
  if (isEntry(document)) return document;
  const root = asObject(document);
  const servers = asObject(
    root.mcpServers ?? root.servers ?? root.context_servers ?? asObject(root.mcp).servers ?? root.mcp ?? root,
  );
  const names = Object.keys(servers).filter((name) => isEntry(servers[name]));
  if (names.length === 0)
    throw invalidField(
      'mcp_servers',
      'has no server with a "command" or a "url". Paste the "mcpServers" snippet of its README.',
    );
  const entry = own(servers, chosen ?? (names.length === 1 ? String(names[0]) : ''));
  if (isEntry(entry)) return entry;
  throw invalidField(
    'server_name',
    `must say which server of the snippet to import: ${names.join(', ').slice(0, 500)}.`,
  );
}

/** A header says how the server takes a key. The key itself comes with an account. */
function remoteFields(
  { url, headers }: Extract<Launch, { url: string }>,
  { auth }: ParsedImportRequest,
): Fields {
  const [header, another] = headers;
  if (EDITOR_VALUE.test(url))
    throw invalidField('mcp_servers', 'has a url with a part that is still to be filled in. Fill it in.');
  if (!header || auth) return { mcp_url: url };
  const [name, value] = header;
  const isAuthorization = name.toLowerCase() === 'authorization';
  if (another || !(isAuthorization || isKeyName(name)))
    throw invalidField(
      'mcp_servers',
      "has a header that is not the server's one key, and no other is sent. Remove it.",
    );
  const [, prefix] = /^(Bearer|Basic|Token|Api-?Key) /i.exec(value) ?? [];
  const scheme = prefix?.toLowerCase();
  if (isAuthorization && (scheme === 'bearer' || scheme === 'basic')) return { mcp_url: url, auth: scheme };
  return { mcp_url: url, auth: 'header', key_name: name, ...(prefix && { key_prefix: prefix }) };
}

/** The key's value is dropped wherever it stands, and the placeholder takes its place. */
function packagedFields(
  { args, ...program }: Exclude<Launch, { url: string }>,
  env: Record<string, string>,
  given: ParsedImportRequest,
): Fields {
  const keyNames = Object.keys(env).filter(isKeyName);
  const options = optionsIn(args);
  const others = Object.entries(env).map(([name, value]) => ({ name, value }));
  /** The places of a key other than a variable of its own. */
  const inline = [
    ...options.filter(({ name, value }) => isKeyName(name) || BEARER.test(value)),
    ...others.filter(({ name, value }) => !isKeyName(name) && BEARER.test(value)),
  ].filter(({ value }) => !keyNames.some((name) => value === env[name] || value.includes(`\${${name}}`)));
  const places = [...keyNames, ...inline.map(({ name }) => name || 'an argument')];
  if (inline.length > 1 || (places.length > 1 && !given.key_variable)) {
    throw invalidField(
      'mcp_servers',
      `has several keys (${places.join(', ')}), and an account holds one. Name that one in key_variable, and remove the others that are secret.`,
    );
  }
  const key_variable = given.key_variable ?? keyNames[0] ?? (inline.length > 0 ? INLINE_KEY : undefined);
  const mark = `\${${key_variable}}`;
  const key = own(env, key_variable ?? '') ?? '';
  const withMark = (text: string): string =>
    (hide(key).isCommon ? text : text.replaceAll(key, () => mark)).replace(BEARER, () => `Bearer ${mark}`);
  const marked = options.map(({ name, value }, at) => {
    const arg = String(args[at]);
    return isKeyName(name) ? arg.slice(0, arg.length - value.length) + mark : withMark(arg);
  });
  const variables = others
    .filter(({ name }) => name !== key_variable && own(given.variables, name) === undefined)
    .map(({ name, value }) => [name, withMark(value)] as const);

  const isUnfilled = (value: string): boolean => EDITOR_VALUE.test(value.replaceAll(mark, ''));
  const [unfilled] = variables.find(([, value]) => isUnfilled(value)) ?? [];
  if (unfilled || (!given.args && marked.some(isUnfilled)))
    throw invalidField(
      'mcp_servers',
      `leaves ${unfilled ?? 'an argument'} for an editor to fill in. Write its value there, or remove it.`,
    );
  return {
    ...program,
    args: marked,
    variables: Object.fromEntries(variables),
    ...(key_variable && { key_variable }),
  };
}
