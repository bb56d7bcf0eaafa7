import { prepared } from '../../base/database/prepared.ts';
import { TollgateError } from '../../base/errors.ts';
import { digest } from '../../base/ids.ts';
import type { Parts } from '../../base/parts.ts';
import type { Caller } from '../../tenancy/keys.ts';
import type { User } from '../accounts/accounts.ts';

/** An environment's MCP endpoint, which gives its tools to clients outside any sandbox, as one request finds it. */
export interface Endpoint {
  environmentId: string;
  environmentName: string;
  /** On whose daily count a call goes: a person's, or else that of a key of nobody. */
  holderId: string;
  dailyCap: number;
  /** Whether the environment's permission rules let a client call the MCP tool of this name. */
  permits(tool: string): boolean;
  /** What to call the client where a person decides on its call. */
  clientName(headers: Headers | undefined): Promise<string>;
}

const idOfRow = prepared((db, id: string) =>
  db.selectFrom('tool_sessions').select('id').where('id', '=', id),
);

/** Gives the id of the tool session that a person, or a key of nobody, has at an endpoint, and makes it at its first use. */
export async function toolSessionAt(
  { db, clock }: Parts<'db' | 'clock'>,
  environmentId: string,
  { workspaceId, userId }: User,
  { personId, keyId }: Caller,
): Promise<string> {
  // Requests that race agree on the id. With the user in it, results from personal accounts stay apart from others.
  const id = `trs_${digest(`${environmentId} ${personId ?? keyId} ${userId}`).slice(0, 25)}`;
  if ((await idOfRow(db, id)).length > 0) return id;
  await db
    .insertInto('tool_sessions')
    .values({
      ...{ id, workspace_id: workspaceId, user_id: userId, environment_id: environmentId },
      ...{ person_id: personId, key_id: personId ? null : keyId },
      ...{ config: '{}', config_version: 0, created_at: clock.now() },
    })
    .onConflict((conflict) => conflict.doNothing())
    .execute();
  return id;
}

/** The workbench and the browser are held to the environment's network rules by a session, and an endpoint has none. */
export function needsSandbox(tool: string): TollgateError {
  return new TollgateError(
    'tool_not_allowed',
    `${tool} runs in a session's sandbox, so an MCP client cannot use it. Do without it, or start a session with: tollgate run`,
  );
}
