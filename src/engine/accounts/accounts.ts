import { durably } from '../../base/database/database.ts';
import type { AccountRow } from '../../base/database/tables.ts';
import { notFound, TollgateError } from '../../base/errors.ts';
import { newId } from '../../base/ids.ts';
import { type List, newestFirst, type PageQuery } from '../../base/paging.ts';
import { Secret } from '../../base/secret.ts';
import type { Services } from '../../base/services.ts';

/** Whose accounts: one user of one workspace. */
export interface User {
  workspaceId: string;
  userId: string;
}

/** The user that a workspace's own accounts belong to. */
export function workspaceUser(workspaceId: string): User {
  return { workspaceId, userId: workspaceId };
}

interface TokenAccount {
  toolkit: string;
  token: Secret;
  alias: string | undefined;
  userInfo: object | undefined;
}

/** Users' credentials for toolkits, encrypted at rest. They outlive every session. */
export class Accounts {
  readonly #services: Services;

  constructor(services: Services) {
    this.#services = services;
  }

  async addToken(user: User, { toolkit, token, alias, userInfo }: TokenAccount): Promise<AccountRow> {
    const { db, vault, clock } = this.#services;
    const id = newId('ca');
    const credential = new Secret(JSON.stringify({ token: token.reveal() }));
    const added = await durably(db, (trx) =>
      trx
        .insertInto('accounts')
        .values({
          id,
          workspace_id: user.workspaceId,
          user_id: user.userId,
          toolkit,
          alias: alias ?? null,
          auth_scheme: 'BEARER_TOKEN',
          status: 'ACTIVE',
          sealed_credential: vault.seal(credential, placeOf(user.workspaceId, id)),
          user_info: userInfo ? JSON.stringify(userInfo) : null,
          created_at: clock.now(),
          updated_at: clock.now(),
        })
        .onConflict((conflict) => conflict.doNothing())
        .returningAll()
        .executeTakeFirst(),
    );
    if (added) return added;
    throw new TollgateError(
      'alias_taken',
      `A ${toolkit} account is already called "${alias}". Choose another alias, or disconnect that account first.`,
      { param: 'alias' },
    );
  }

  list(user: User, page: PageQuery): Promise<List<AccountRow>> {
    return newestFirst(
      this.#services.db
        .selectFrom('accounts')
        .selectAll()
        .where((row) => row.and(columnsOf(user))),
      page,
    );
  }

  /** The accounts that can run tools, most recently connected first. */
  active(user: User): Promise<AccountRow[]> {
    return this.#services.db
      .selectFrom('accounts')
      .selectAll()
      .where((row) => row.and({ ...columnsOf(user), status: 'ACTIVE' }))
      .orderBy('id', 'desc')
      .execute();
  }

  async remove(user: User, id: string): Promise<AccountRow> {
    const removed = await durably(this.#services.db, (trx) =>
      trx
        .deleteFrom('accounts')
        .where((row) => row.and({ ...columnsOf(user), id }))
        .returningAll()
        .executeTakeFirst(),
    );
    if (!removed) throw notFound('account', id);
    return removed;
  }

  tokenOf(account: AccountRow): Secret {
    const place = placeOf(account.workspace_id, account.id);
    const credential = this.#services.vault.open(account.sealed_credential ?? '', place);
    return new Secret(JSON.parse(credential.reveal()).token);
  }
}

function columnsOf({ workspaceId, userId }: User): Pick<AccountRow, 'workspace_id' | 'user_id'> {
  return { workspace_id: workspaceId, user_id: userId };
}

function placeOf(workspaceId: string, accountId: string): string {
  return `accounts/${workspaceId}/${accountId}`;
}
