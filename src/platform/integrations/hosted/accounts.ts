import { z } from 'zod';
import type { Database } from '../../../base/database/database.ts';
import { notFound } from '../../../base/errors.ts';
import { type List, type PageQuery, toList } from '../../../base/paging.ts';
import { NOT_CHECKED } from '../../../engine/accounts/accounts.ts';
import { addAccountToHistory } from '../../../engine/accounts/history.ts';
import type { Revocation } from '../../../engine/accounts/revoke.ts';
import type { HistoryNote } from '../../../tenancy/history/history.ts';
import type { CallerAccounts } from '../tool-backend.ts';
import type { Account } from '../wire.ts';
import { ComposioApi, resultOf } from './api.ts';
import { connectAtOnce, tokenFieldOf, toolkitAt } from './credentials.ts';
import {
  composioId,
  createHostedSession,
  deleteHostedSession,
  type HostedSessionParts,
  sessionPath,
} from './sessions.ts';
import { notOnHosted } from './settings.ts';

/** Only these fields are read. The rest may hold the account's credential. */
const accountSchema = z.object({
  id: composioId,
  user_id: z.string().nullish(),
  toolkit: z.object({ slug: z.string() }),
  alias: z.string().nullish(),
  status: z.string(),
  status_reason: z.string().nullish(),
  created_at: z.coerce.date(),
});

const linkSchema = z.object({ connected_account_id: composioId, redirect_url: z.string() });
const revocationSchema = z.object({ revoked_tokens: z.array(z.string()).catch([]) });

type Cursor = Pick<Account, 'account_id' | 'created_at'>;

/** Composio holds the accounts and their grants. No credential of theirs is stored here. */
export function hostedAccounts(parts: HostedSessionParts, workspaceId: string): CallerAccounts {
  const api = new ComposioApi(parts);
  const get = async (id: string): Promise<Account> =>
    present(await api.call(accountSchema, 'GET', accountPath(id)));
  const note = (
    { account_id: id, toolkit, alias }: Account,
    action: HistoryNote['action'],
    detail: string,
  ): Promise<void> => {
    const account = { id, workspace_id: workspaceId, user_id: workspaceId, toolkit, alias };
    return addAccountToHistory(parts.db, account, { action, details: [detail] }, parts.clock.now());
  };

  return {
    async describe(slug) {
      const toolkit = await toolkitAt(api, slug);
      const token_directions = tokenFieldOf(toolkit)?.description ?? null;
      return { object: 'toolkit', slug: toolkit.slug, name: toolkit.name, token_directions };
    },

    async link(slug, { alias, callback_url, scopes }) {
      if (scopes) throw notOnHosted('scopes', "Set them on the toolkit's auth config at Composio.", '');
      const { slug: toolkit } = await toolkitAt(api, slug);
      // Only within a session does Composio choose the auth config, as it does for an agent's link.
      const request = { user_id: workspaceId, toolkits: { enable: [toolkit] } };
      const { session_id } = await createHostedSession(api, request);
      const link = await api
        .call(linkSchema, 'POST', `${sessionPath(session_id)}/link`, {
          body: { toolkit, alias, callback_url },
        })
        .finally(() => deleteHostedSession(parts, session_id, api.origin));
      const account = await get(link.connected_account_id);
      await note(account, 'created', 'to be connected at Composio, by a link');
      return { ...account, redirect_url: link.redirect_url };
    },

    async add(slug, request) {
      const account = await get(await connectAtOnce(api, workspaceId, await toolkitAt(api, slug), request));
      await note(account, 'created', 'connected at Composio');
      return { ...account, unchecked: true, status_reason: `${NOT_CHECKED}: Composio takes it as it is.` };
    },

    list: async (page) => pageOfAccounts(parts.db, workspaceId, await accountsAt(api, workspaceId), page),

    makeDefault() {
      throw notOnHosted(
        'A default account',
        'Composio uses the one that was connected last. Pin one with connected_accounts.',
        '',
      );
    },

    async disconnect(id) {
      const account = (await accountsAt(api, workspaceId)).find(({ account_id }) => account_id === id);
      if (!account) throw notFound('account', id);
      await saveCursor(parts.db, workspaceId, account);
      const revocation = await revoke(api, id);
      const reply = await api.send('DELETE', accountPath(id));
      if (reply.status !== 404) resultOf(z.unknown(), reply);
      await note(account, 'deleted', 'disconnected at Composio');
      return { id, ...revocation };
    },
  };
}

/** Newest first. Composio may leave `user_id` out of an account, so only this list shows who owns an account. */
export async function accountsAt(api: ComposioApi, workspaceId: string): Promise<Account[]> {
  const accounts = await api.all(accountSchema, '/connected_accounts', { user_ids: workspaceId });
  return accounts
    .filter(({ user_id }) => (user_id ?? workspaceId) === workspaceId)
    .toSorted((a, b) => b.created_at.getTime() - a.created_at.getTime())
    .map(present);
}

/** An outage throws, which keeps the account: once it is deleted, nobody could ask for the revocation again. */
async function revoke(api: ComposioApi, id: string): Promise<Revocation> {
  const reply = await api.send('POST', `${accountPath(id)}/revoke`);
  if (![400, 409].includes(reply.status)) return { tokens: resultOf(revocationSchema, reply).revoked_tokens };
  const cause = reply.complaint && ` (${reply.complaint})`;
  return {
    tokens: [],
    problem: `Composio did not revoke its credential${cause}. If it had one, revoke it at the app.`,
  };
}

function accountPath(id: string): string {
  return `/connected_accounts/${id}`;
}

function present(account: z.infer<typeof accountSchema>): Account {
  return {
    account_id: account.id,
    object: 'account',
    toolkit: account.toolkit.slug.toLowerCase(),
    alias: account.alias ?? null,
    personal: false,
    person_id: null,
    person_email: null,
    status: account.status,
    status_reason: account.status_reason ?? null,
    user_name: null,
    is_default: null,
    unchecked: false,
    created_at: account.created_at.toISOString(),
  };
}

/** A page of all of a workspace's accounts at Composio, newest first. */
async function pageOfAccounts(
  db: Database,
  workspaceId: string,
  accounts: Account[],
  { limit, after }: PageQuery,
): Promise<List<Account>> {
  const listed = accounts.find(({ account_id }) => account_id === after);
  const from = after === undefined ? undefined : (listed ?? (await savedCursor(db, workspaceId, after)));
  const rest = accounts.filter((account) => !from || newestFirst(from, account) < 0);
  const page = toList(rest.sort(newestFirst), limit);
  const last = page.data.at(-1);
  if (page.has_more && last) await saveCursor(db, workspaceId, last);
  return page;
}

/** Composio's ids have no order, so a list can go on from a deleted account only if its date was kept. */
async function saveCursor(db: Database, workspace_id: string, cursor: Cursor): Promise<void> {
  const { account_id, created_at } = cursor;
  await db
    .insertInto('hosted_account_dates')
    .values({ workspace_id, account_id, created_at })
    .onConflict((conflict) => conflict.doNothing())
    .execute();
}

function savedCursor(db: Database, workspace_id: string, account_id: string): Promise<Cursor> {
  return db
    .selectFrom('hosted_account_dates')
    .selectAll()
    .where((row) => row.and({ workspace_id, account_id }))
    .executeTakeFirstOrThrow(() => notFound('account', account_id));
}

function newestFirst(a: Cursor, b: Cursor): number {
  return (
    Date.parse(b.created_at) - Date.parse(a.created_at) || b.account_id.localeCompare(a.account_id, 'en')
  );
}
