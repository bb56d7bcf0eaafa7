import { z } from 'zod';
import { isoTime } from '../../../../base/clock.ts';
import { listOf, mapList, newestFirst, pageQuery } from '../../../../base/paging.ts';
import type { Parts } from '../../../../base/parts.ts';
import { timestamp } from '../../../../base/wire.ts';
import { memberIdOf } from '../../../../tenancy/keys.ts';
import { ADMINS, MEMBERS, route } from '../../../../tenancy/route.ts';
import { giveUp } from './results.ts';

const setupResultSchema = z
  .object({
    id: z.string(),
    object: z.literal('setup_result'),
    kind: z.enum(['setup', 'clone']).describe('What a setup made, or a repository as it was cloned'),
    environment_name: z.string(),
    disk_bytes: z.int().describe('What it counts for against limits.setup_cache_bytes'),
    created_at: timestamp,
    used_at: timestamp,
  })
  .meta({ id: 'SetupResult' });

export function setupRoutes({ db }: Parts<'db'>) {
  return [
    route({
      method: 'GET',
      path: '/v1/setup_results',
      name: 'listSetupResults',
      summary: 'List the results of setups that new sessions can start from, newest first',
      keys: MEMBERS,
      query: pageQuery,
      reply: listOf(setupResultSchema),
      async handle({ caller, query }) {
        const memberId = memberIdOf(caller);
        const kept = db
          .selectFrom('setup_results')
          .selectAll()
          .where((row) =>
            row.and({ workspace_id: caller.workspaceId, ...(memberId && { person_id: memberId }) }),
          )
          .where('key', 'is not', null);
        return mapList(
          await newestFirst(kept, query),
          ({ id, kind, environment_name, disk_bytes, ...times }) => ({
            id,
            object: 'setup_result' as const,
            kind,
            environment_name,
            disk_bytes,
            created_at: isoTime(times.created_at),
            used_at: isoTime(times.used_at),
          }),
        );
      },
    }),
    route({
      method: 'DELETE',
      path: '/v1/setup_results',
      name: 'clearSetupResults',
      summary: 'Have the next sessions run their setups again. Sessions that exist keep what they have',
      keys: ADMINS,
      reply: z.object({ cleared: z.int() }),
      handle: async ({ caller }) => ({ cleared: await giveUp(db, { workspace_id: caller.workspaceId }) }),
    }),
  ];
}
