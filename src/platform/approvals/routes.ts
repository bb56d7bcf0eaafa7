import { z } from 'zod';
import { listOf, newestFirst, pageQuery } from '../../base/paging.ts';
import { refuseKnownValues } from '../../credentials/known-values/refuse.ts';
import { decide, getApproval } from '../../engine/approvals/approvals.ts';
import type { ApprovalRow } from '../../engine/approvals/rows.ts';
import {
  approvalSchema,
  approvalStatus,
  emailsOnApprovals,
  presentApproval,
} from '../../engine/approvals/wire.ts';
import { type Caller, memberIdOf } from '../../tenancy/keys.ts';
import { MEMBERS, route } from '../../tenancy/route.ts';
import { sessionsSeenBy } from '../sessions/access/rights.ts';
import { type FollowUpParts, followUp } from './follow-up.ts';
import { APPROVAL_RIGHTS, approvalRightsAmong, requireApprovalRight } from './rights.ts';

const DECISIONS = { approve: 'approved', deny: 'denied' } as const;

const replySchema = approvalSchema
  .extend({
    rights: z.array(z.enum(APPROVAL_RIGHTS)).describe('What this key may do with it, while it is pending'),
  })
  .meta({ id: 'Approval' });

export type ApprovalWithRights = z.infer<typeof replySchema>;

export function approvalRoutes(parts: FollowUpParts) {
  const { db, cipher } = parts;

  async function presenterOf(
    caller: Caller,
    rows: ApprovalRow[],
  ): Promise<(row: ApprovalRow) => ApprovalWithRights> {
    const rightsOn = await approvalRightsAmong(db, caller, rows);
    const emails = await emailsOnApprovals(db, rows);
    return (row) => ({ ...presentApproval(cipher, row, emails), rights: rightsOn(row) });
  }

  async function show(caller: Caller, id: string): Promise<ApprovalWithRights> {
    const row = await getApproval(parts, caller.workspaceId, id);
    const approval = (await presenterOf(caller, [row]))(row);
    requireApprovalRight(id, approval.rights, 'view');
    return approval;
  }

  return [
    route({
      method: 'GET',
      path: '/v1/approvals',
      name: 'listApprovals',
      summary: 'List the calls that wait for a person, or waited',
      keys: MEMBERS,
      query: pageQuery.extend({ status: approvalStatus.optional(), session_id: z.string().optional() }),
      reply: listOf(replySchema),
      async handle({ caller, query }) {
        const { status, session_id: owner_id } = query;
        const memberId = memberIdOf(caller);
        let approvals = db.selectFrom('approvals').selectAll().where('workspace_id', '=', caller.workspaceId);
        if (status) approvals = approvals.where('status', '=', status);
        if (owner_id) approvals = approvals.where('owner_id', '=', owner_id);
        if (memberId) {
          approvals = approvals.where((row) =>
            row('owner_id', 'in', sessionsSeenBy(db, memberId)).or(
              row('owner_id', 'is', null).and('person_id', '=', memberId),
            ),
          );
        }
        const list = await newestFirst(approvals, query);
        return { ...list, data: list.data.map(await presenterOf(caller, list.data)) };
      },
    }),
    route({
      method: 'GET',
      path: '/v1/approvals/{id}',
      name: 'getApproval',
      summary: 'Show an approval, with the exact arguments',
      keys: MEMBERS,
      reply: replySchema,
      handle: ({ caller, params }) => show(caller, params.id),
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
        reply: replySchema,
        async handle({ caller, params, body }) {
          const approval = await getApproval(parts, caller.workspaceId, params.id);
          const rights = (await approvalRightsAmong(db, caller, [approval]))(approval);
          // A reason steers the agent, as an approval does.
          requireApprovalRight(approval.id, rights, body.reason ? 'approve' : action);
          await refuseKnownValues(parts, caller.workspaceId, { reason: body.reason });
          const key = await db
            .selectFrom('api_keys')
            .select('name')
            .where('id', '=', caller.keyId)
            .executeTakeFirstOrThrow();
          await decide(parts, approval, {
            status: DECISIONS[action],
            decided_by: key.name,
            decided_by_person_id: caller.personId,
            reason: body.reason || null,
            ...(!rights.includes('approve') && { run_id: null }),
          });
          if (approval.owner_id) await followUp(parts, approval.owner_id);
          return show(caller, params.id);
        },
      }),
    ),
  ];
}
