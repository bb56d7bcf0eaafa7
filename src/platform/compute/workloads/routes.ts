import type { z } from 'zod';
import { listOf, mapList, pageQuery } from '../../../base/paging.ts';
import type { Parts } from '../../../base/parts.ts';
import type { Stopwatches } from '../../../base/work/instance.ts';
import { ADMINS, route } from '../../../tenancy/route.ts';
import { egressEntrySchema, presentEgress } from '../../audit/wire.ts';
import { ADMINS_AND_AGENTS } from '../access.ts';
import type { WorkloadRow, WorkloadStatus } from '../rows.ts';
import { getWorkload, KINDS, listWorkloads } from './store.ts';

/** The routes that read jobs, or deployments. */
export function readRoutes<Kind extends WorkloadRow['kind'], Wire>(
  { audit, db, instance }: Parts<'audit' | 'db' | 'instance'>,
  kind: Kind,
  title: string,
  schema: z.ZodType<Wire> & { shape: { status: z.ZodType<WorkloadStatus, WorkloadStatus> } },
  present: (row: WorkloadRow, stopwatches: Stopwatches) => Wire,
) {
  const { noun } = KINDS[kind];
  return [
    route({
      method: 'GET',
      path: `/v1/${kind}s`,
      name: `list${title}s`,
      summary: `List ${noun}s, newest first`,
      keys: ADMINS_AND_AGENTS,
      query: pageQuery.extend({ status: schema.shape.status.optional() }),
      reply: listOf(schema),
      async handle({ caller, query: { status, ...page } }) {
        const which = { workspace_id: caller.workspaceId, kind, ...(status && { status }) };
        return mapList(await listWorkloads(db, which, page), (row) => present(row, instance));
      },
    }),
    route({
      method: 'GET',
      path: `/v1/${kind}s/{id}`,
      name: `get${title}`,
      summary: `Show a ${noun}: its status, its cost so far and, if it failed, why`,
      keys: ADMINS_AND_AGENTS,
      reply: schema,
      handle: async ({ caller, params }) =>
        present(await getWorkload(db, { workspace_id: caller.workspaceId, kind }, params.id), instance),
    }),
    route({
      method: 'GET',
      path: `/v1/${kind}s/{id}/egress`,
      name: `list${title}Egress`,
      summary: `Read the audit log of a ${noun}'s requests, oldest first`,
      keys: ADMINS,
      query: pageQuery,
      reply: listOf(egressEntrySchema),
      async handle({ caller, params, query }) {
        const { id } = await getWorkload(db, { workspace_id: caller.workspaceId, kind }, params.id);
        return mapList(await audit.list(id, query), presentEgress);
      },
    }),
  ];
}
