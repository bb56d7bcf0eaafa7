import { z } from 'zod';
import type { App } from '../../engine/toolkit/app.ts';
import { pathSegments } from '../../engine/toolkit/path.ts';
import { defineTool, type Tool } from '../../engine/toolkit/tool.ts';
import { CREATES, DELETES, READS } from '../shared/tags.ts';
import { nested, view } from '../shared/views.ts';
import { commit } from './commits.ts';
import { endpoint, requestTo } from './endpoint.ts';
import { branchName, inRepository, paging, type Repository, revision, text } from './fields.ts';
import { parsed } from './replies.ts';
import { done, one, page, type Resource } from './results.ts';
import { shaOnly } from './views.ts';

/** A branch or a tag. */
const pointer: Resource = {
  schema: () => z.looseObject({ name: z.string(), commit: z.looseObject({ sha: z.string() }) }),
  brief: view(['name', 'protected'], { commit: shaOnly }),
  full: view(['name', 'protected'], { commit: nested(commit.brief) }),
};

const reference = one({
  schema: () => z.looseObject({ ref: z.string(), object: z.looseObject({ sha: z.string() }) }),
  brief: view(['ref'], { object: nested(view(['sha', 'type'])) }),
});

/** GitHub wants `refs/` when a reference is made, and refuses it everywhere else. */
const referenceName = pathSegments
  .refine(
    (name) => /^(refs\/\w+|heads|tags|pull)\/./.test(name),
    'must say what it names, as in "heads/my-branch" or "tags/v1.0".',
  )
  .transform((name) => name.replace(/^refs\//, ''))
  .describe('Such as "heads/my-branch" or "tags/v1.0", with or without "refs/".');

export const branchTools: Tool[] = [
  endpoint({
    slug: 'GITHUB_LIST_BRANCHES',
    description: "List a repository's branches, each with its latest commit's sha.",
    keywords: 'show git existing protected repo',
    tags: READS,
    route: 'GET /repos/{owner}/{repo}/branches',
    input: () => z.strictObject({ ...inRepository, protected: z.boolean().optional(), ...paging }),
    result: page('branches', pointer),
  }),
  endpoint({
    slug: 'GITHUB_GET_A_BRANCH',
    description: 'Get one branch, with its latest commit and whether it is protected.',
    keywords: 'show head tip sha exists',
    tags: READS,
    route: 'GET /repos/{owner}/{repo}/branches/{branch}',
    input: () => z.strictObject({ ...inRepository, branch: branchName }),
    result: one(pointer),
  }),
  defineTool({
    slug: 'GITHUB_CREATE_BRANCH',
    description: 'Create a branch, starting from the default branch or from any other branch, tag or commit.',
    keywords: 'new make cut start feature off git checkout',
    tags: CREATES,
    scopes: ['repo'],
    input: () =>
      z.strictObject({
        ...inRepository,
        branch_name: branchName,
        sha: revision
          .optional()
          .describe('The commit, branch or tag to start from. Default: the default branch.'),
      }),
    output: reference.schema,
    async run({ branch_name, sha: start, ...repository }, app) {
      const ref = `refs/heads/${branch_name}`;
      const sha = await shaOf(app, repository, start);
      return reference.from(
        await app(requestTo('POST /repos/{owner}/{repo}/git/refs', { ...repository, ref, sha })),
      );
    },
    forAgent: reference.forAgent,
  }),
  endpoint({
    slug: 'GITHUB_CREATE_A_REFERENCE',
    description: 'Create a git reference, such as a lightweight tag, that points to a commit.',
    keywords: 'new ref tag version',
    tags: CREATES,
    route: 'POST /repos/{owner}/{repo}/git/refs',
    input: () =>
      z.strictObject({ ...inRepository, ref: referenceName, sha: text.describe("The commit's full sha.") }),
    translate: (args) => ({ ...args, ref: `refs/${args.ref}` }),
    result: reference,
  }),
  endpoint({
    slug: 'GITHUB_GET_A_REFERENCE',
    description: 'Get the sha that a git reference points to.',
    keywords: 'ref resolve tag hash',
    tags: READS,
    route: 'GET /repos/{owner}/{repo}/git/ref/{+ref}',
    input: () => z.strictObject({ ...inRepository, ref: referenceName }),
    result: reference,
  }),
  endpoint({
    slug: 'GITHUB_DELETE_A_REFERENCE',
    description: 'Delete a branch or a tag. Commits that only it held can no longer be reached.',
    keywords: 'remove prune clean up merged stale old branch git ref',
    tags: DELETES,
    route: 'DELETE /repos/{owner}/{repo}/git/refs/{+ref}',
    input: () => z.strictObject({ ...inRepository, ref: referenceName }),
    result: done,
  }),
  endpoint({
    slug: 'GITHUB_LIST_REPOSITORY_TAGS',
    description: "List a repository's git tags, each with its commit's sha.",
    keywords: 'show versions repo',
    tags: READS,
    route: 'GET /repos/{owner}/{repo}/tags',
    input: () => z.strictObject({ ...inRepository, ...paging }),
    result: page('tags', pointer),
  }),
];

/** The commit that a branch or tag points to, or the latest one of the default branch. */
export async function shaOf(
  app: App,
  { owner, repo }: Repository,
  name: string | undefined,
): Promise<string> {
  const reply = await app(
    requestTo('GET /repos/{owner}/{repo}/commits', { owner, repo, sha: name, per_page: 1 }),
  );
  const latest = z.object({ sha: z.string() });
  return parsed(z.tuple([latest], latest), reply)[0].sha;
}
