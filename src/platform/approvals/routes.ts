import { z } from 'zod';
import { listOf, mapList, newestFirst, pageQuery } from '../../base/paging.ts';
import { refuseKnownValues } from '../../credentials/known-values/refuse.ts';
import { decide, getApproval } from '../../engine/approvals/approvals.ts';
import {
  type Approval,
  approvalSchema,
  approvalStatus,
  presentApproval,
} from '../../engine/approvals/wire.ts';
import { MEMBERS, route } from '../../tenancy/route.ts';
import { type FollowUpParts, followUp } from './follow-up.ts';

const DECISIONS = { approve: 'approved', deny: 'denied' } as const;

export function approvalRoutes(parts: FollowUpParts) {
  const { db, cipher } = parts;
  const show = async (workspaceId: string, id: string): Promise<Approval> =>
    presentApproval(cipher, await getApproval(parts, workspaceId, id));
  return [
    route({
      method: 'GET',
      path: '/v1/approvals',
      name: 'listApprovals',
      summary: 'List the calls that wait for a person, or waited',
      keys: MEMBERS,
      query: pageQuery.extend({ status: approvalStatus.optional(), session_id: z.string().optional() }),
      reply: listOf(approvalSchema),
      async handle({ caller, query }) {
        const { status, session_id: owner_id } = query;
        let approvals = db.selectFrom('approvals').selectAll().where('workspace_id', '=', caller.workspaceId);
        if (status) approvals = approvals.where('status', '=', status);
        if (owner_id) approvals = approvals.where('owner_id', '=', owner_id);
        return mapList(await newestFirst(approvals, query), (row) => presentApproval(cipher, row));
      },
    }),
    route({
      method: 'GET',
      path: '/v1/approvals/{id}',
      name: 'getApproval',
      summary: 'Show an approval, with the exact arguments',
      keys: MEMBERS,
      reply: approvalSchema,
      handle: ({ caller, params }) => show(caller.workspaceId, params.id),
    }),
    ...(['approve', 'deny'] as const).map((action) =>
      route({
        method: 'POST',
        path: `/v1/approvals/{id}/${action}` as const,
        name: action,
        summary: `${action === 'approve' ? 'Let the call run, once' : 'Refuse the call'}. If its run has finished, a new one tells the agent`,
        keys: MEMBERS,
        body: z.strictObject({
          reason: z.string().trim().max(2000).optional().describe('Passed on to the agent'),
        }),
        reply: approvalSchema,
        async handle({ caller, params, body }) {
          const approval = await getApproval(parts, caller.workspaceId, params.id);
          await refuseKnownValues(parts, caller.workspaceId, { reason: body.reason });
          const key = await db
            .selectFrom('api_keys')
            .select('name')
            .where('id', '=', caller.keyId)
            .executeTakeFirstOrThrow();
          await decide(parts, approval, {
            status: DECISIONS[action],
            decided_by: key.name,
            reason: body.reason || null,
          });
          if (approval.owner_id) await followUp(parts, approval.owner_id);
          return show(caller.workspaceId, params.id);
        },
      }),
    ),
  ];
}
