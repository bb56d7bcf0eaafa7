// An import whose source is a server that must be asked for its tools, and that may answer only an account.
import { findRow } from '../../base/database/queries.ts';
import { invalidField, TollgateError } from '../../base/errors.ts';
import { readJson } from '../../base/json.ts';
import { type FetchParts, withoutQuery } from '../../base/outbound/fetch-bounded.ts';
import type { Parts } from '../../base/parts.ts';
import type { OAuthClient } from '../../credentials/credential.ts';
import { workspaceUser } from '../accounts/accounts.ts';
import { discoverProvider, type Provider } from '../accounts/auth/discovery.ts';
import { register } from '../accounts/auth/dynamic-client.ts';
import { redirectUriOf } from '../accounts/auth/oauth-app.ts';
import { type CredentialSourceParts, credentialSourceOf } from '../accounts/credential-source.ts';
import type { AccountRow } from '../accounts/rows.ts';
import { listingUseOf, type ServerUse } from '../mcp-servers/mcp-server.ts';
import type { About } from '../openapi/compiled.ts';
import { AppRefusal, wantsCredential } from '../toolkit/app.ts';
import type { AuthMethod } from '../toolkit/auth.ts';
import type { Toolkit } from '../toolkit/toolkit.ts';
import { authFrom, scopesIn } from './auth-override.ts';
import {
  claimSlug,
  type Draft,
  type Importer,
  type ImportSummary,
  importToReplace,
  type SaveParts,
  saveImport,
} from './imports.ts';
import { configWithClient, givenClient, keepClient } from './oauth-client.ts';
import type { ParsedImportRequest } from './wire.ts';

export type AskingParts = CredentialSourceParts & SaveParts & Parts<'knownValues' | 'publicUrl'>;

interface AskedServer<Listing> {
  kind: 'mcp' | 'graphql';
  /** What is known before the server has answered. */
  outline: About;
  /** How to read its failures, if they are not in the status. */
  failures?: Pick<Toolkit, 'failureIn' | 'describeError'>;
  /** Throws an AppRefusal of 401 or 403 if the server wants another credential. */
  list(use: ServerUse): Promise<Listing>;
  /** What to check if it fails in any other way, as a sentence. */
  fix: string;
  draftOf(about: About, listing: Listing, before: ImportSummary | undefined): Promise<Draft>;
}

/** A server that lists its tools only to an account is saved without them, so that one can be connected. */
export async function importByAsking<Listing>(
  parts: AskingParts,
  importer: Importer,
  server: AskedServer<Listing>,
): Promise<ImportSummary> {
  const { workspaceId, request } = importer;
  const { kind, outline } = server;
  await importToReplace(parts, workspaceId, outline.slug);
  const answer = await listAs(parts, workspaceId, server, outline, undefined);
  const { auth, provider } = await authOf(parts, server, request, answer);
  const ownClient = givenClient(request, auth);
  const about = { ...outline, auth };
  // Before any account is used, since this check keeps a stored credential from going to a new address.
  const before = await claimSlug(parts, importer, about);

  const account = await accountFor(parts, workspaceId, about.slug, request.account_id, before);
  const listing = account ? await listAs(parts, workspaceId, server, about, account) : answer;
  if (listing instanceof AppRefusal && (account || request.auth === 'none')) {
    const whom = account ? `the account ${account.id}` : 'a client with no account';
    throw new TollgateError(
      'token_rejected',
      `The server will not list its tools to ${whom}. ${listing.message}`,
    );
  }
  const isListed = !(listing instanceof AppRefusal);
  const draft = isListed
    ? await server.draftOf(about, listing, before)
    : await withoutNewTools(parts, kind, about, before);

  const registered =
    provider && !ownClient ? await registerOnce(parts, workspaceId, draft, provider, before) : undefined;
  const kept = ownClient ? null : (before?.registered_uri ?? null);
  const saved = await saveImport(parts, importer, draft, {
    kind,
    status: isListed ? 'ready' : 'needs_account',
    url: withoutQuery(about.baseUrl),
    listed_by: account?.id ?? null,
    registered_uri: registered ? redirectUriOf(parts, about.slug) : kept,
  });
  const client = ownClient ?? registered;
  if (client) await keepClient(parts, workspaceId, about.slug, client);
  return saved;
}

/** Returns the server's refusal if it wants another credential. */
async function listAs<Listing>(
  parts: AskingParts,
  workspaceId: string,
  { list, fix, failures }: AskedServer<Listing>,
  about: About,
  account: AccountRow | undefined,
): Promise<Listing | AppRefusal> {
  const toolkit: Toolkit = { ...about, ...failures, kind: 'imported', tools: [] };
  const source = credentialSourceOf(parts, toolkit, account);
  try {
    return await list(listingUseOf(parts, toolkit, workspaceId, source));
  } catch (error) {
    if (error instanceof AppRefusal && wantsCredential(error.reply)) return error;
    // The refusal has just expired the account.
    if (error instanceof TollgateError && error.code === 'no_connected_account')
      throw new TollgateError('token_rejected', `The server will not list its tools. ${error.message}`);
    if (!(error instanceof TollgateError) || error.code !== 'app_error') throw error;
    throw new TollgateError('app_error', `Its tools could not be listed. ${fix} ${error.message}`);
  }
}

/** The auth that the admin named, or else the auth that the server asks of a client with no account. */
async function authOf(
  parts: FetchParts,
  { kind, outline: { baseUrl } }: Pick<AskedServer<unknown>, 'kind' | 'outline'>,
  request: ParsedImportRequest,
  answer: unknown,
): Promise<{ auth: AuthMethod[]; provider?: Provider }> {
  if (request.keptAuth) return { auth: request.keptAuth };
  const isRefused = answer instanceof AppRefusal;
  const wantsDiscovery = request.auth === 'oauth' && !request.authorize_url && !request.token_url;
  // Only MCP lays down how a server names its OAuth provider, and how a token names its server.
  const isMcp = kind === 'mcp';
  if (wantsDiscovery || (isMcp && request.auth === undefined && isRefused)) {
    const challenge = isRefused ? String(answer.reply.headers['www-authenticate'] ?? '') : '';
    const fix = 'Set auth to bearer, or give authorize_url, token_url and client_id.';
    const provider = await discoverProvider(
      parts,
      { url: baseUrl, challenge, fix },
      scopesIn(request.scopes),
    );
    if (provider) return { auth: [provider.method], provider };
  }
  const auth = authFrom({ ...request, auth: request.auth ?? (isRefused ? 'bearer' : 'none') }) ?? [];
  const resource = withoutQuery(baseUrl);
  return { auth: auth.map((method) => (isMcp && 'tokenUrl' in method ? { ...method, resource } : method)) };
}

export async function accountFor(
  { db, accounts }: Parts<'db' | 'accounts'>,
  workspaceId: string,
  slug: string,
  id: string | undefined,
  before: ImportSummary | undefined,
): Promise<AccountRow | undefined> {
  if (!id) {
    const lister = await findRow(db, 'accounts', { id: before?.listed_by ?? '', status: 'ACTIVE' });
    if (lister) return lister;
    const active = await accounts.active(workspaceUser(workspaceId));
    return active.find(({ toolkit, is_default }) => toolkit === slug && is_default);
  }
  const account = await accounts.get({ workspaceId }, id);
  if (account.toolkit === slug && account.status === 'ACTIVE') return account;
  throw invalidField('account_id', `must be an active account of "${slug}".`);
}

/** Other users' accounts may still be running the tools that an earlier import listed. */
export async function withoutNewTools(
  { db }: Parts<'db'>,
  kind: ImportSummary['kind'],
  about: About,
  before: ImportSummary | undefined,
): Promise<Draft> {
  const report = { skipped: [], notes: [] };
  const earlier: About | undefined = before?.kind === kind ? readJson(before.about) : undefined;
  if (!before || earlier?.baseUrl !== about.baseUrl) return { about, report, tools: [], details: '{}' };
  const { tools, details, gone } = await db
    .selectFrom('imports')
    .select(['tools', 'details', 'gone'])
    .where('id', '=', before.id)
    .executeTakeFirstOrThrow();
  return { about: { ...about, ...earlier, auth: about.auth }, report, tools: readJson(tools), details, gone };
}

/** Registers Tollgate unless it has a client that still fits its address. A refusal goes in the report. */
async function registerOnce(
  parts: Parts<'db' | 'limits' | 'outbound' | 'publicUrl'>,
  workspaceId: string,
  { about: { slug }, report }: Draft,
  provider: Provider,
  before: ImportSummary | undefined,
): Promise<OAuthClient | undefined> {
  const redirectUri = redirectUriOf(parts, slug);
  const isCurrent = (before?.registered_uri ?? redirectUri) === redirectUri;
  if (isCurrent && (await configWithClient(parts, workspaceId, slug))) return undefined;
  const registration = await register(parts, provider, redirectUri);
  if ('client' in registration) return registration.client;
  report.notes.push(
    `${registration.problem} Paste a token, or make an OAuth app there with the redirect URI ${redirectUri} and import again with its client_id.`,
  );
  return undefined;
}
