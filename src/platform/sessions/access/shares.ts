import { z } from 'zod';
import { isoTime } from '../../../base/clock.ts';
import { invalidField, TollgateError } from '../../../base/errors.ts';
import { listOf, toList } from '../../../base/paging.ts';
import type { Parts } from '../../../base/parts.ts';
import { deletedSchema, timestamp } from '../../../base/wire.ts';
import { expireApprovals } from '../../../engine/approvals/approvals.ts';
import { checkWatchedKeys } from '../../../tenancy/key-watch.ts';
import type { Caller } from '../../../tenancy/keys.ts';
import { getPerson } from '../../../tenancy/people/people.ts';
import { PEOPLE, route } from '../../../tenancy/route.ts';
import { AGENT_WORK, requestStop } from '../leases.ts';
import type { Change } from '../store.ts';
import { stopWorkOf } from './acting.ts';
import { refusalOf } from './rights.ts';
import { EVERYONE, type ShareRow } from './rows.ts';

const accessField = z
  .enum(['view', 'work'])
  .describe('`view` reads it. `work` also prompts, runs commands, changes files and decides approvals');

const shareSchema = z
  .object({
    object: z.literal('share'),
    person_id: z.string().nullable().describe('Null for everyone in the workspace'),
    person_email: z.string().nullable(),
    access: accessField,
    created_at: timestamp,
  })
  .meta({ id: 'Share' });

export type Share = z.infer<typeof shareSchema>;

type Grantee = { id: string; email: string | null };

export function shareRoutes(parts: Parts<'db' | 'approvalJournal' | 'clock' | 'log' | 'sessions'>) {
  const { db, sessions } = parts;

  async function granteeOf({ workspaceId }: Caller, name: string): Promise<Grantee> {
    return name.toLowerCase() === EVERYONE ? { id: EVERYONE, email: null } : getPerson(db, workspaceId, name);
  }

  /** Whoever loses a right by it also loses the streams, commands, run and approvals that they have going. */
  async function changeShares<Result>(
    id: string,
    write: (change: Change) => Promise<Result>,
  ): Promise<Result> {
    const result = await sessions.change(id, async (change) => {
      const written = await write(change);
      await stopUnshared(change);
      return written;
    });
    await checkWatchedKeys(parts);
    await expireApprovals(parts);
    return result;
  }

  return [
    route({
      method: 'GET',
      path: '/v1/sessions/{id}/shares',
      name: 'listShares',
      summary: 'List whom a session is shared with, oldest first',
      keys: PEOPLE,
      reply: listOf(shareSchema),
      async handle({ params }) {
        const shares = await db
          .selectFrom('session_shares')
          .leftJoin('people', 'people.id', 'shared_with')
          .selectAll('session_shares')
          .select('email')
          .where('session_id', '=', params.id)
          .where('removed_at', 'is', null)
          .orderBy('session_shares.created_at')
          .execute();
        return toList(
          shares.map((share) => presentShare(share, share.email)),
          shares.length,
        );
      },
    }),
    route({
      method: 'PUT',
      path: '/v1/sessions/{id}/shares/{person}',
      name: 'shareSession',
      summary:
        'Share a session with a person, by id or address, or with "everyone". It replaces their last share',
      keys: PEOPLE,
      body: z.strictObject({ access: accessField.default('view') }),
      reply: shareSchema,
      async handle({ caller, params, body }) {
        const grantee = await granteeOf(caller, params.person);
        const share = await changeShares(params.id, (change) => saveShare(change, grantee, body.access));
        return presentShare(share, grantee.email);
      },
    }),
    route({
      method: 'DELETE',
      path: '/v1/sessions/{id}/shares/{person}',
      name: 'unshareSession',
      summary: 'Take a share back, and stop the streams, commands and run that rested on it',
      keys: PEOPLE,
      reply: deletedSchema,
      async handle({ caller, params }) {
        const { id, email } = await granteeOf(caller, params.person);
        await changeShares(params.id, async ({ trx }) => {
          const { numDeletedRows } = await trx
            .deleteFrom('session_shares')
            .where((share) => share.and({ session_id: params.id, shared_with: id }))
            .executeTakeFirst();
          if (numDeletedRows > 0n) return;
          throw new TollgateError(
            'not_found',
            `The session has no share for ${email ?? id}. See its shares with: tollgate sessions share ${params.id}`,
          );
        });
        return { id, deleted: true };
      },
    }),
  ];
}

function saveShare(change: Change, { id, email }: Grantee, access: ShareRow['access']): Promise<ShareRow> {
  const { trx, session, now } = change;
  if (id === session.person_id)
    throw invalidField('person', `is ${email}, who owns the session. Name someone else.`);
  if (access === 'work' && session.has_personal_accounts) {
    throw invalidField(
      'access',
      `must be "view", since the session acts through its owner's personal accounts.`,
    );
  }
  if (access === 'work') change.update({ was_shared_to_work: 1 });
  return trx
    .insertInto('session_shares')
    .values({ session_id: session.id, shared_with: id, access, created_at: now })
    .onConflict((conflict) => conflict.columns(['session_id', 'shared_with']).doUpdateSet({ access }))
    .returningAll()
    .executeTakeFirstOrThrow();
}

/** Stops the work of each person who has worked in the session, and no longer may. */
async function stopUnshared(change: Change): Promise<void> {
  const { trx, session } = change;
  const workers = await trx
    .selectFrom('people')
    .select(['id', 'role'])
    .where('id', 'in', session.sandbox_people.split(' '))
    .execute();
  for (const { id, role } of workers) {
    // Only a share to work gives `stop`, and unlike `work` it outlasts an admin's hold.
    if (!(await refusalOf(trx, { kind: role, personId: id, standing: 'own' }, session, 'stop'))) continue;
    await stopWorkOf(change, id, 'unshared');
    // A decision on a call of theirs would start another run in their name.
    await trx
      .updateTable('approvals')
      .set({ expires_at: change.now, run_id: null })
      .where((row) => row.and({ owner_id: session.id, person_id: id }))
      .where('open_for', 'is not', null)
      .execute();
    // Otherwise the calls of others' work would still count as theirs, and show in their activity.
    if (session.acting_person_id === id) await requestStop(change, AGENT_WORK, 'unshared');
    change.update({ sandbox_people: session.sandbox_people.replace(id, '').trim() });
  }
}

function presentShare({ shared_with, access, created_at }: ShareRow, email: string | null): Share {
  return {
    object: 'share',
    person_id: shared_with === EVERYONE ? null : shared_with,
    person_email: email,
    access,
    created_at: isoTime(created_at),
  };
}
