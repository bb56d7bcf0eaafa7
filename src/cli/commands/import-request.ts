// Turns the source and the flags of `toolkits import` into the API's fields.
import { readFile, stat } from 'node:fs/promises';
import { buffer } from 'node:stream/consumers';
import type { ImportRequest, Tollgate } from '../../client/index.ts';
import { CliError, unreadable } from '../exit.ts';
import { type PackedDescription, packDescription } from '../pack-description.ts';

/** The fields whose flags have another name than their own. */
const FLAGS: Record<string, string> = {
  hosts: '--host',
  args: '--arg',
  variables: '--variable',
  other_origins: '--other-origin',
  client_secret: '--client-secret-env',
  mcp_url: '--mcp',
  graphql_url: '--graphql',
  openapi_url: 'an OpenAPI URL',
};

const FOR_SERVERS = [
  'hosts',
  'key_variable',
  'key_header',
  'args',
  'variables',
  'bin',
  'server_name',
  'follow',
] as const;

const MAX_SNIPPET_BYTES = 100_000;
const IS_DESCRIPTION = /\b(openapi|swagger)["']?\s*:\s*["']?\d|"__schema"/;
/** A list of servers, or one server's own entry. A web page may have made the quotes curly. */
const IS_SNIPPET = /["“](mcpServers|context_servers|servers|mcp)["”]\s*:\s*\{|["“]command["”]\s*:/;
/** A remote server's entry, with or without its name. */
const IS_REMOTE_ENTRY = /^[^{]*(\{[^{}]*){1,2}["“](url|serverUrl|httpUrl)["”]\s*:/;

export interface ImportFlags
  extends Pick<ImportRequest, 'slug' | 'name' | 'auth' | 'scopes' | 'entry' | 'bin' | 'follow'> {
  mcp?: boolean;
  graphql?: boolean;
  mcpPackage?: string;
  mcpCommand?: string;
  serverName?: string;
  keyVariable?: string;
  keyHeader?: string;
  host?: string[];
  arg?: string[];
  variable?: string[];
  baseUrl?: string;
  otherOrigin?: string[];
  keyName?: string;
  keyPrefix?: string;
  authorizeUrl?: string;
  tokenUrl?: string;
  clientId?: string;
  clientSecretEnv?: string;
  resetOptions?: boolean;
}

/** A flag that was not given is undefined, so that a known slug keeps what it was imported with. */
export function fieldsOf({ slug, name, auth, scopes, entry, bin, follow, ...flags }: ImportFlags) {
  return {
    ...{ slug, name, auth, scopes, entry, bin, follow },
    mcp_package: flags.mcpPackage,
    mcp_command: flags.mcpCommand,
    server_name: flags.serverName,
    key_variable: flags.keyVariable,
    key_header: flags.keyHeader,
    hosts: flags.host?.flatMap((hosts) => hosts.split(/\s*,\s*/)),
    args: flags.arg,
    variables: flags.variable && Object.fromEntries(flags.variable.map(variableIn)),
    base_url: flags.baseUrl,
    other_origins: flags.otherOrigin,
    key_name: flags.keyName,
    key_prefix: flags.keyPrefix,
    authorize_url: flags.authorizeUrl,
    token_url: flags.tokenUrl,
    client_id: flags.clientId,
    client_secret: clientSecretOf(flags),
    reset_options: flags.resetOptions,
  } satisfies ImportRequest;
}

function variableIn(pair: string): [string, string] {
  const [, name, value] = /^(\w+)=(.*)$/s.exec(pair) ?? [];
  if (name !== undefined && value !== undefined) return [name, value];
  throw new CliError("--variable takes NAME=VALUE, as in REGION=eu. Name the key's with --key-variable.");
}

function clientSecretOf({ clientId, clientSecretEnv }: ImportFlags): string | undefined {
  if (!clientSecretEnv) return undefined;
  if (!clientId) throw new CliError('--client-secret-env needs --client-id. Add it.');
  const secret = process.env[clientSecretEnv];
  // The error omits the option's value, which may be the secret itself.
  if (!secret) throw new CliError('--client-secret-env must be the name of a variable that is set.');
  return secret;
}

function flagOf(field: string): string {
  return FLAGS[field] ?? `--${field.replaceAll('_', '-')}`;
}

function isField(name: string): boolean {
  return Object.hasOwn(fieldsOf({}), name) || Object.hasOwn(FLAGS, name);
}

/** Advice such as "Set base_url" names the flag instead. A field with no underscore may be a plain word, so it stays. */
export function withFlagsInAdvice(advice: string): string {
  return advice.replace(/(?<= )[a-z]+(?:_[a-z]+)+(?=[.,]?(?: |$))/g, (name) =>
    isField(name) ? flagOf(name) : name,
  );
}

/** The server's message starts with the field that is wrong, as in "hosts[1] must…", and the user typed a flag. */
export function withFlagNamed(message: string): string {
  const [start = '', field = '', index] = /^([a-z_]+)(?:(\[\d+\]) |[. ])/.exec(message) ?? [];
  if (!isField(field)) return withFlagsInAdvice(message.replace(/^mcp_servers /, 'The snippet '));
  return `${flagOf(field)} ${index ? 'has a value that ' : ''}${withFlagsInAdvice(message.slice(start.length))}`;
}

/** For a file that turned out not to be a snippet. */
export function refuseServerFlags(fields: ImportRequest): void {
  const stray = FOR_SERVERS.find((field) => fields[field] !== undefined);
  if (stray)
    throw new CliError(
      `${flagOf(stray)} is for an MCP server, and this is not an mcpServers snippet. Remove the option, or give the snippet alone.`,
    );
}

/** The field that names the source, or else a description to upload. With none given, it is what is piped. */
export async function readSource(
  client: Tollgate,
  given: string | undefined,
  { mcp, graphql, slug }: ImportFlags,
): Promise<ImportRequest | PackedDescription> {
  const source = given ?? '-';
  if (/^https?:\/\//i.test(source))
    return { [mcp ? 'mcp_url' : graphql ? 'graphql_url' : 'openapi_url']: source };
  const isPiped = source === '-' && (given !== undefined || !process.stdin.isTTY);
  const bytes = isPiped ? await buffer(process.stdin) : await readIfSmall(source);
  if (source === '-' && !bytes?.length) {
    const cause = given
      ? 'Standard input is empty.'
      : slug
        ? `Nothing is imported as "${slug}" yet.`
        : 'There is no source.';
    throw new CliError(
      `${cause} Give a file, a folder, a URL or --mcp-package, or pipe a description or a snippet.`,
    );
  }
  const text = bytes && bytes.length <= MAX_SNIPPET_BYTES ? new TextDecoder().decode(bytes) : '';
  const isSnippet = !graphql && (IS_SNIPPET.test(text) || IS_REMOTE_ENTRY.test(text));
  if (text && (mcp || isSnippet) && !IS_DESCRIPTION.test(text)) return { mcp_servers: text };
  if (mcp) {
    throw new CliError(
      'With --mcp, give the URL of a remote server, such as https://mcp.example.com/mcp. For an npm package, use --mcp-package.',
    );
  }
  return isPiped && bytes ? { bytes } : packDescription(source, await client.limits());
}

async function readIfSmall(path: string): Promise<Buffer | undefined> {
  const file = await stat(path).catch(() => undefined);
  return file?.isFile() && file.size <= MAX_SNIPPET_BYTES
    ? readFile(path).catch(unreadable(path))
    : undefined;
}
