import { sql } from 'kysely';
import { MINUTE } from '../../../base/clock.ts';
import { sweep } from '../../../base/database/batches.ts';
import { type Database, durably } from '../../../base/database/database.ts';
import type { Parts } from '../../../base/parts.ts';
import { type Chore, PRUNING } from '../../../base/work/chores.ts';
import { addToHistory } from '../../../tenancy/history/history.ts';
import { checkWatchedKeys } from '../../../tenancy/key-watch.ts';
import { type Caller, createKey } from '../../../tenancy/keys.ts';
import type { EnvironmentRow } from '../../environments/rows.ts';
import type { McpClientRow } from './rows.ts';

interface Consent {
  by: Caller;
  environment: EnvironmentRow;
  name: string;
  facts: Pick<McpClientRow, 'oauth_client_id' | 'published_by' | 'redirect_uri'>;
  expiresAt: number;
}

/** Returns the client's id. The client acts as whoever consented, with the standing of their sign-in. */
export async function addClient(trx: Database, consent: Consent, now: number): Promise<string> {
  const { by, environment, name, facts, expiresAt } = consent;
  const { workspaceId } = by;
  const key = { workspaceId, name, subjectId: environment.id, expiresAt };
  const { row } = await createKey(trx, { ...key, kind: 'mcp_client', issuer: by }, now);
  await trx
    .insertInto('mcp_clients')
    .values({ id: row.id, workspace_id: workspaceId, ...facts })
    .execute();
  const details = [
    `for the environment ${environment.name}`,
    facts.published_by ? `published by ${facts.published_by}` : 'registered by itself',
  ];
  await addToHistory(trx, { type: 'client', action: 'created', subject: row, details, by }, now);
  return row.id;
}

/** Ends a client with its tokens and its running requests. `reason` is for the history, where no key did it. */
export async function endClient(
  parts: Parts<'db' | 'clock' | 'log'>,
  id: string,
  reason?: string,
): Promise<void> {
  await durably(parts.db, async (trx) => {
    const subject = await trx.deleteFrom('api_keys').where('id', '=', id).returningAll().executeTakeFirst();
    if (!subject) return;
    const details = reason ? [reason] : [];
    await addToHistory(trx, { type: 'client', action: 'deleted', subject, details }, parts.clock.now());
  });
  await checkWatchedKeys(parts);
}

export const mcpClientChores: Chore<Parts<'db' | 'clock'>>[] = [
  {
    ...PRUNING,
    async run({ db, clock }, until) {
      // The margin keeps a token from going while a request that found it valid still runs.
      const cutoff = clock.now() - MINUTE;
      await sweep(db, 'mcp_client_tokens', (rows) => rows.where('expires_at', '<=', cutoff), { until });
      await sweep(
        db,
        'api_keys',
        (rows) => rows.where('kind', '=', sql.lit('mcp_client')).where('expires_at', '<=', cutoff),
        { until },
      );
    },
  },
];
