import { type Database, durably } from '../../base/database/database.ts';
import { prepared } from '../../base/database/prepared.ts';
import { findRow, updateRows } from '../../base/database/queries.ts';
import { notFound, TollgateError } from '../../base/errors.ts';
import { newId } from '../../base/ids.ts';
import { readJson } from '../../base/json.ts';
import type { Parts } from '../../base/parts.ts';
import type { CredentialSource } from '../../credentials/credential.ts';
import { noteNewValue } from '../../credentials/known-values/changes.ts';
import type { SecretFields } from '../../credentials/secret.ts';
import { type Caller, memberIdOf } from '../../tenancy/keys.ts';
import { claimPersonalAccounts, guardUser, type User } from '../../tenancy/people/personal-access.ts';
import type { Message } from '../../webhooks/outbox.ts';
import type { Toolkit } from '../toolkit/toolkit.ts';
import { lockAccountsOf, makeDefault, offerAsDefault, type UserColumns } from './defaults.ts';
import { addAccountToHistory, connectionNote } from './history.ts';
import type { AccountRow, AuthConfigRow } from './rows.ts';

declare module '../../base/parts.ts' {
  interface AllParts {
    accounts: Accounts;
    /** The token refreshes that this process is making or waiting for. */
    refreshes: Map<string, Promise<AccountRow>>;
    /** Asks a vendor's MCP server for its tools, with a credential that is about to be stored. Throws if it gives none. */
    firstToolsOf(toolkit: Toolkit, workspaceId: string, source: CredentialSource): Promise<SaveTools>;
    /** The webhook message for an expired account, in the form that `composio/` gives it. */
    expiryMessageOf(account: AccountRow): Promise<Message>;
  }
}

export type { User };

type Owner = Pick<User, 'workspaceId'> & Partial<User>;

/** The user that a workspace's own accounts belong to. */
export function workspaceUser(workspaceId: string): User {
  return { workspaceId, userId: workspaceId };
}

export function userOf({ workspace_id, user_id }: UserColumns): User {
  return { workspaceId: workspace_id, userId: user_id };
}

export const NOT_REFRESHING = { refreshing_until: null, refreshing_by: null, refresh_sent_at: null } as const;

/** Starts the `status_reason` of an active account whose credential the app has not yet accepted. */
export const NOT_CHECKED = 'Saved, not checked';

/** Stores the tools in the transaction that stores the credential, so that an account is never active without them. */
export type SaveTools = (trx: Database, account: AccountRow) => Promise<void>;

/** The credential and the facts that connecting an account produced. */
export interface Connection {
  scheme: string;
  values: SecretFields;
  refreshAt: number | null;
  scopes: AccountRow['scopes'];
  userInfo: { name: string } | undefined;
  /** Why the app has not confirmed the credential, as a sentence. */
  whyUnchecked?: string | undefined;
  saveTools?: SaveTools;
}

const enabledAccounts = prepared((db, workspaceId: string, userId: string) =>
  db
    .selectFrom('accounts')
    .innerJoin('auth_configs', 'auth_configs.id', 'auth_config_id')
    .selectAll('accounts')
    .where('accounts.workspace_id', '=', workspaceId)
    .where('user_id', '=', userId)
    .where('is_enabled', '=', 1)
    .orderBy('accounts.id', 'desc'),
);

/** Users' credentials for toolkits, encrypted at rest. They outlive every session. */
export class Accounts {
  readonly #parts: Parts<'db' | 'clock' | 'vault'>;

  constructor(parts: Parts<'db' | 'clock' | 'vault'>) {
    this.#parts = parts;
  }

  /** Without a `connection`, the account waits for its Connect Link. */
  add(
    user: User,
    { toolkit, config }: { toolkit: { slug: string }; config: AuthConfigRow },
    alias: string | undefined,
    connection?: Connection,
  ): Promise<AccountRow> {
    const { db, clock } = this.#parts;
    const owner = { workspace_id: user.workspaceId, user_id: user.userId, toolkit: toolkit.slug };
    const id = newId('ca');
    return durably(db, async (trx) => {
      await lockAccountsOf(trx, owner);
      const isPersonal = await guardUser(trx, user);
      if (isPersonal && connection) await claimPersonalAccounts(trx, user);
      if (alias) await freeAlias(trx, { ...owner, alias });
      const account = await trx
        .insertInto('accounts')
        .values({
          id,
          ...owner,
          person_id: isPersonal ? user.userId : null,
          alias: alias ?? null,
          auth_config_id: config.id,
          auth_scheme: config.auth_scheme,
          status: 'INITIATED',
          credential_version: 1,
          is_default: 0,
          is_config_default: 0,
          created_at: clock.now(),
          updated_at: clock.now(),
          ...(connection && this.columnsOf({ id, ...owner }, connection)),
        })
        .returningAll()
        .executeTakeFirstOrThrow();
      if (!connection) return account;
      const connected = await offerAsDefault(trx, account);
      await connection.saveTools?.(trx, account);
      await noteNewValue(trx, 'accounts', account);
      await addAccountToHistory(trx, account, connectionNote(undefined, connection), clock.now());
      return connected;
    });
  }

  /** A member finds only their own. With a `userId`, another user's account is not found either. */
  async get(asker: Caller | Owner, id: string): Promise<AccountRow> {
    const { workspaceId, keyId } = asker;
    const userId = 'kind' in asker ? memberIdOf(asker) : asker.userId;
    const account = await findRow(this.#parts.db, 'accounts', { id });
    if (account?.workspace_id !== workspaceId || (userId ?? account.user_id) !== account.user_id) {
      throw notFound('account', id);
    }
    await guardUser(this.#parts.db, { ...userOf(account), keyId });
    return account;
  }

  /** In any status, most recently connected first. Those of a disabled auth config are left out. */
  async all(user: User): Promise<AccountRow[]> {
    await guardUser(this.#parts.db, user);
    const accounts = await enabledAccounts(this.#parts.db, user.workspaceId, user.userId);
    return accounts.sort((a, b) => (b.connected_at ?? 0) - (a.connected_at ?? 0));
  }

  /** The accounts that can run tools, in the same order. */
  async active(user: User): Promise<AccountRow[]> {
    return (await this.all(user)).filter(({ status }) => status === 'ACTIVE');
  }

  /** Changes the account only if it still has the `expected` columns. Returns it if it did. `detail` puts the change in the history. */
  async update(
    expected: Partial<AccountRow> & { id: string },
    changes: Partial<AccountRow>,
    detail?: string,
  ): Promise<AccountRow | undefined> {
    const { db, clock } = this.#parts;
    return durably(db, async (trx) => {
      const account = await trx
        .updateTable('accounts')
        .set({ ...changes, updated_at: clock.now() })
        .where((row) => row.and(expected))
        .returningAll()
        .executeTakeFirst();
      if (account && changes.sealed_credential) await noteNewValue(trx, 'accounts', account);
      if (account && detail) await this.#noteChange(trx, account, detail);
      return account;
    });
  }

  async rename(account: AccountRow, alias: string | null): Promise<void> {
    const { id, workspace_id, user_id, toolkit, alias: old } = account;
    await durably(this.#parts.db, async (trx) => {
      await lockAccountsOf(trx, account);
      if (alias && alias !== old) await freeAlias(trx, { workspace_id, user_id, toolkit, alias });
      await trx.updateTable('accounts').set({ alias }).where('id', '=', id).execute();
      if (alias !== old)
        await this.#noteChange(trx, account, alias ? `renamed to ${alias}` : 'alias removed');
    });
  }

  /** From now on, the user's calls that name no account use this account. */
  async makeDefault(account: AccountRow): Promise<AccountRow> {
    if (account.connected_at === null) {
      throw new TollgateError(
        'account_not_connected',
        'This account has never been connected, so it cannot be the default. Use its Connect Link first.',
      );
    }
    await durably(this.#parts.db, async (trx) => {
      await lockAccountsOf(trx, account);
      await makeDefault(trx, account);
      if (!account.is_default) await this.#noteChange(trx, account, 'made the default');
    });
    return this.reread(account.id);
  }

  /** Asks for no key, so it is only for an id that has passed the guard before, such as that of a link's account. */
  async reread(id: string): Promise<AccountRow> {
    const account = await findRow(this.#parts.db, 'accounts', { id });
    if (!account) throw notFound('account', id);
    return account;
  }

  /** For an account that was saved unchecked, once the app has accepted its credential. */
  async markChecked({ id, credential_version, status_reason }: AccountRow): Promise<void> {
    const unchanged = { id, credential_version, status_reason };
    await updateRows(this.#parts.db, 'accounts', unchanged, { status_reason: null });
  }

  /** Returns the account as it last was, since a refresh may have just replaced its tokens. */
  async remove({ id }: AccountRow): Promise<AccountRow> {
    const removed = await durably(this.#parts.db, (trx) => deleteAccount(trx, id, this.#parts.clock.now()));
    if (!removed) throw notFound('account', id);
    return removed;
  }

  columnsOf(account: Pick<AccountRow, 'id' | 'workspace_id'>, connection: Connection): Partial<AccountRow> {
    const { scheme, values, refreshAt, scopes, userInfo, whyUnchecked } = connection;
    return {
      status: 'ACTIVE',
      status_reason: whyUnchecked ? `${NOT_CHECKED}: ${whyUnchecked}` : null,
      auth_scheme: scheme,
      sealed_credential: this.seal(account, values),
      refresh_at: refreshAt,
      ...NOT_REFRESHING,
      scopes,
      user_info: userInfo ? JSON.stringify(userInfo) : null,
      connected_at: this.#parts.clock.now(),
    };
  }

  seal(account: Pick<AccountRow, 'id' | 'workspace_id'>, values: SecretFields): string {
    return this.#parts.vault.sealFields(values, placeOf(account));
  }

  valuesOf(account: AccountRow): SecretFields {
    const { sealed_credential: sealed } = account;
    return sealed ? this.#parts.vault.openFields(sealed, placeOf(account)) : {};
  }

  #noteChange(trx: Database, account: AccountRow, detail: string): Promise<void> {
    return addAccountToHistory(
      trx,
      account,
      { action: 'changed', details: [detail] },
      this.#parts.clock.now(),
    );
  }
}

/** Returns the account as it last was, or undefined if it was gone already. */
export async function deleteAccount(trx: Database, id: string, now: number): Promise<AccountRow | undefined> {
  const account = await trx.deleteFrom('accounts').where('id', '=', id).returningAll().executeTakeFirst();
  if (account?.connected_at) await addAccountToHistory(trx, account, { action: 'deleted' }, now);
  return account;
}

/** Deletes a never-connected account that has the alias, so that an abandoned link does not block the alias. */
async function freeAlias(
  trx: Database,
  name: UserColumns & { toolkit: string; alias: string },
): Promise<void> {
  const named = await trx
    .selectFrom('accounts')
    .select(['id', 'connected_at'])
    .where((row) => row.and(name))
    .forUpdate()
    .executeTakeFirst();
  if (!named) return;
  if (named.connected_at !== null) {
    throw new TollgateError(
      'alias_taken',
      `A ${name.toolkit} account is already called "${name.alias}". Choose another alias, or disconnect that account first.`,
      { param: 'alias' },
    );
  }
  await trx.deleteFrom('accounts').where('id', '=', named.id).execute();
}

function placeOf({ workspace_id, id }: Pick<AccountRow, 'id' | 'workspace_id'>): string {
  return `accounts/${workspace_id}/${id}`;
}

export function isUnchecked({ status_reason }: AccountRow): boolean {
  return status_reason?.startsWith(NOT_CHECKED) ?? false;
}

/** The account owner's name in the app, if the app gave one. */
export function nameInApp({ user_info }: Pick<AccountRow, 'user_info'>): string | undefined {
  return user_info ? readJson(user_info).name : undefined;
}
