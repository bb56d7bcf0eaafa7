import { isoTime } from '../../../base/clock.ts';
import { listOf, toList } from '../../../base/paging.ts';
import { refuseKnownValues } from '../../../credentials/known-values/refuse.ts';
import { MEMBERS, route } from '../../../tenancy/route.ts';
import { branchesOf } from './branches.ts';
import { openPullRequest, type PullRequestParts } from './pull-request.ts';
import { branchSchema, pullRequestSchema, pullRequestWishesSchema } from './wire.ts';

export function gitRoutes(parts: PullRequestParts) {
  const { db, sessions } = parts;
  return [
    route({
      method: 'GET',
      path: '/v1/sessions/{id}/branches',
      name: 'listBranches',
      summary: "List the branches that a session made on its repositories' hosts, oldest first",
      keys: MEMBERS,
      reply: listOf(branchSchema),
      async handle({ caller, params }) {
        const { id } = await sessions.get(caller.workspaceId, params.id);
        const branches = (await branchesOf(db, { session_id: id })).map((row) => ({
          object: 'branch' as const,
          repository: row.repository,
          name: row.name,
          pull_request_url: row.pull_request_url,
          created_at: isoTime(row.created_at),
        }));
        return toList(branches, branches.length);
      },
    }),
    route({
      method: 'POST',
      path: '/v1/sessions/{id}/pull_request',
      name: 'openPullRequest',
      summary:
        "Push a session's work, committed or not, and open a pull request from it or update the one that is open",
      keys: MEMBERS,
      body: pullRequestWishesSchema,
      reply: pullRequestSchema,
      async handle({ caller, params, body }) {
        const session = await sessions.get(caller.workspaceId, params.id);
        await refuseKnownValues(parts, caller.workspaceId, body, 'Take it out.');
        return openPullRequest(parts, session, body, { person_id: caller.personId, key_id: caller.keyId });
      },
    }),
  ];
}
