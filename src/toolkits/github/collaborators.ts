import { z } from 'zod';
import { pathSegment } from '../../engine/toolkit/path.ts';
import type { Tool } from '../../engine/toolkit/tool.ts';
import { DELETES, READS, UPDATES } from '../shared/tags.ts';
import { view } from '../shared/views.ts';
import { endpoint } from './endpoint.ts';
import { inRepository, paging, text } from './fields.ts';
import { objectFrom } from './replies.ts';
import { done, page } from './results.ts';
import { user } from './users.ts';
import { loginOnly } from './views.ts';

const collaborator = { ...inRepository, username: pathSegment };

export const collaboratorTools: Tool[] = [
  endpoint({
    slug: 'GITHUB_LIST_REPOSITORY_COLLABORATORS',
    description: 'List the people who have access to a repository, with their roles.',
    keywords: 'show who can push permissions members maintainers admins repo',
    tags: READS,
    scopes: ['repo', 'read:org'],
    route: 'GET /repos/{owner}/{repo}/collaborators',
    input: () =>
      z.strictObject({
        ...inRepository,
        affiliation: z.enum(['outside', 'direct', 'all']).optional(),
        permission: z.enum(['pull', 'triage', 'push', 'maintain', 'admin']).optional(),
        ...paging,
      }),
    result: page('collaborators', user),
  }),
  endpoint({
    slug: 'GITHUB_ADD_A_REPOSITORY_COLLABORATOR',
    description: 'Invite someone to a repository, or change the role of someone who has access.',
    keywords: 'give grant share write access permission teammate repo',
    tags: ['createHint', ...UPDATES],
    route: 'PUT /repos/{owner}/{repo}/collaborators/{username}',
    input: () =>
      z.strictObject({
        ...collaborator,
        permission: text.default('push').describe('pull, triage, push, maintain, admin or a custom role.'),
      }),
    result: {
      schema: () =>
        done
          .schema()
          .extend({ html_url: z.string().optional().describe('Of the invitation, if one was sent.') }),
      from: (reply) => ({ ...done.from(reply), ...(reply.body === null ? {} : objectFrom(reply)) }),
      forAgent: view(['success', 'html_url', 'permissions'], { invitee: loginOnly }),
    },
  }),
  endpoint({
    slug: 'GITHUB_REMOVE_A_REPOSITORY_COLLABORATOR',
    description: "Take away someone's access to a repository. Their fork of a private one is deleted.",
    keywords: 'revoke kick offboard permission repo',
    tags: DELETES,
    route: 'DELETE /repos/{owner}/{repo}/collaborators/{username}',
    input: () => z.strictObject(collaborator),
    result: done,
  }),
  endpoint({
    slug: 'GITHUB_LIST_REPOSITORY_CONTRIBUTORS',
    description: 'List the people who have committed to a repository, those with the most commits first.',
    keywords: 'top most active authors developers who works on repo',
    tags: READS,
    route: 'GET /repos/{owner}/{repo}/contributors',
    input: () =>
      z.strictObject({
        ...inRepository,
        anon: text.optional().describe('"true" includes authors who have no account.'),
        ...paging,
      }),
    result: page('contributors', {
      schema: () => z.looseObject({ login: z.string().optional(), contributions: z.int() }),
      brief: view(['login', 'name', 'contributions']),
    }),
  }),
];
