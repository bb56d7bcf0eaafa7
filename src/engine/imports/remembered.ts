import type { DataPlace } from '../../base/cipher.ts';
import { findRow } from '../../base/database/queries.ts';
import { readJson } from '../../base/json.ts';
import type { Parts } from '../../base/parts.ts';
import type { ImportRow } from '../catalog/rows.ts';
import type { About } from '../openapi/compiled.ts';
import { overrideFields } from './auth-override.ts';
import { type ParsedImportRequest, SOURCE_FIELDS } from './wire.ts';

type Stored = Pick<ImportRow, 'workspace_id' | 'slug' | 'sealed_options'>;

/** An OAuth app is kept in an auth config, and the account and `follow` in columns of their own. */
const NOT_OPTIONS = ['slug', 'client_id', 'client_secret', 'account_id', 'follow', 'reset_options'];
const AUTH_FIELDS = [...Object.keys(overrideFields), 'keptAuth'];

/** The request as it is remembered. */
function optionsIn(request: ParsedImportRequest): ParsedImportRequest {
  return without(request, NOT_OPTIONS);
}

export function sealOptions(
  { cipher }: Parts<'cipher'>,
  owner: Pick<ImportRow, 'workspace_id' | 'slug'>,
  request: ParsedImportRequest,
): string {
  return cipher.seal(JSON.stringify(optionsIn(request)), placeOf(owner));
}

export function optionsOf({ cipher }: Parts<'cipher'>, row: Stored): ParsedImportRequest | undefined {
  return row.sealed_options ? readJson(cipher.open(row.sealed_options, placeOf(row))) : undefined;
}

/** What was `given`, over the options with which its slug was last imported. They do not pass to another host or package. */
export async function withRemembered(
  parts: Parts<'db' | 'cipher'>,
  workspace_id: string,
  given: ParsedImportRequest,
  isUpload = false,
): Promise<ParsedImportRequest> {
  const row = given.slug && (await findRow(parts.db, 'imports', { workspace_id, slug: given.slug }));
  if (!row) return given;
  const source = SOURCE_FIELDS.find((field) => given[field] !== undefined);
  const hasSource = isUpload || source !== undefined;
  const earlier = optionsOf(parts, row) ?? optionsShownBy(row, hasSource);
  const earlierSource = SOURCE_FIELDS.find((field) => earlier[field] !== undefined);
  // A description may come as a file at one time and from a URL at another.
  // So may the schema of a GraphQL endpoint, once its introspection is switched off.
  const isSchemaUpload = isUpload && earlierSource === 'graphql_url';
  if (isSchemaUpload) earlier.base_url ??= earlier.graphql_url;
  const isSameKind = isSchemaUpload || (source ?? 'openapi_url') === (earlierSource ?? 'openapi_url');
  const isMoved = source && earlierSource && originOf(given[source]) !== originOf(earlier[source]);
  if (hasSource && (!isSameKind || isMoved)) return given;

  const forgotten = given.reset_options
    ? Object.keys(earlier).filter((field) => field !== earlierSource)
    : [];
  const replaced = [...forgotten, ...(hasSource ? SOURCE_FIELDS : []), ...(given.auth ? AUTH_FIELDS : [])];
  return { ...without(earlier, replaced), ...without(given, []) };
}

/** For a request that gives no slug, and so inherits nothing: an earlier option that it neither repeats nor replaces. */
export function optionLostBy(
  request: ParsedImportRequest,
  earlier: ParsedImportRequest = {},
): string | undefined {
  const unreplaced = without(earlier, [...SOURCE_FIELDS, 'keptAuth', ...(request.auth ? AUTH_FIELDS : [])]);
  return Object.keys(unreplaced).find((option) => !(option in optionsIn(request)));
}

/** Release 0.1.0 stored no options, so they are read from the toolkit that they made. */
function optionsShownBy(
  { kind, url, about, registered_uri }: ImportRow,
  hasSource: boolean,
): ParsedImportRequest {
  const { name, baseUrl, auth }: About = readJson(about);
  if (kind === 'openapi')
    return hasSource ? {} : { openapi_url: url ?? undefined, name, base_url: baseUrl, keptAuth: auth };
  const wasDiscovered = registered_uri !== null || auth[0]?.scheme === 'NO_AUTH';
  return { mcp_url: baseUrl, name, ...(!wasDiscovered && { keptAuth: auth }) };
}

/** Of a package or a command, its name. */
function originOf(source: unknown): string {
  return URL.parse(String(source))?.origin ?? String(source).replace(/(?!^)@.*/, '');
}

/** Also leaves out the fields that are undefined. */
function without(request: ParsedImportRequest, fields: readonly string[]): ParsedImportRequest {
  return Object.fromEntries(
    Object.entries(request).filter(([field, value]) => value !== undefined && !fields.includes(field)),
  );
}

function placeOf({ workspace_id, slug }: Pick<ImportRow, 'workspace_id' | 'slug'>): DataPlace {
  return `imports/${workspace_id}/${slug}`;
}
