import { type App, type AppRequest, pathOf } from '../../../engine/toolkit/app.ts';
import type { Authorship } from '../../../engine/toolkit/authorship.ts';
import type { Repository } from '../fields.ts';
import { headOfBranch, headOfPull, mergeOnto, rebasedCopies } from './unnamed-commits.ts';

/** Uses the number, because a pull request can also be closed as an issue, and has another id as an issue. */
export function closingKeyOf({ owner, repo }: Repository, number: unknown, closedAt: unknown): string {
  return `closed:${owner}/${repo}#${number}:${closedAt}`.toLowerCase();
}

export const MERGED = 'merged';

/** The key for all the commits that the merge commit `sha` brought from the base into a pull request's branch. */
export function mergedInKeyOf(sha: string): string {
  return `brought:${sha}`;
}

interface Write {
  repository: Repository;
  /** Such as `PUT pulls/7/merge`. */
  route: string;
  /** Of the issue or the pull request. */
  number: string | undefined;
}

function writeOf(request: AppRequest): Write {
  const [, owner = '', repo = '', rest] = /\/repos\/([^/]+)\/([^/]+)\/(.*)/.exec(pathOf(request)) ?? [];
  const route = `${request.method} ${rest}`;
  return { repository: { owner, repo }, route, number: /^\w+ (?:issues|pulls)\/(\d+)/.exec(route)?.[1] };
}

/** Some writes merge into a branch and do not name the new commit. This gives a way to read that branch's head. */
function headReaderOf(request: AppRequest, app: App): (() => Promise<string>) | undefined {
  const { repository, route, number } = writeOf(request);
  if (/^PUT pulls\/\d+\/update-branch$/.test(route)) return () => headOfPull(app, repository, number);
  if (route === 'POST merge-upstream')
    return () => headOfBranch(app, repository, Object(request.body).branch);
  return undefined;
}

export const authorship: Authorship = {
  async versionsBefore(request, app) {
    const readHead = headReaderOf(request, app);
    return readHead ? [{ thing: 'head', name: await readHead(), at: 0 }] : [];
  },

  async changesOf(request, replyBody, app, [oldHead]) {
    if (pathOf(request).endsWith('/graphql')) return undefined;
    const { repository, route, number } = writeOf(request);
    const { id, sha, commit, closed_at, merge_type } = Object(replyBody);
    const { state, merge_method } = Object(request.body);
    const closing = (when: unknown): string => closingKeyOf(repository, number, when);

    if (route === 'POST issues') return [`issue:${id}`];
    if (route === 'POST pulls') return [`pull:${id}:opened:`];
    if (/^POST issues\/\d+\/comments$/.test(route)) return [`comment:${id}`];
    if (/^(PUT|DELETE) contents\//.test(route)) return [`commit:${commit?.sha}`];
    if (/^POST (git\/commits|merges|code-scanning\/alerts\/\d+\/autofix\/commits)$/.test(route))
      return [`commit:${sha}`];
    if (/^PATCH (issues|pulls)\/\d+$/.test(route)) return state === 'closed' ? [closing(closed_at)] : [];
    if (/^PUT pulls\/\d+\/merge$/.test(route)) {
      const copies =
        merge_method === 'rebase' ? await rebasedCopies(app, repository, number, sha).catch(() => []) : [];
      return [...[sha, ...copies].map((each) => `commit:${each}`), closing(MERGED)];
    }
    // A fork that is only fast-forwarded gains people's commits, and none of Tollgate's.
    if (route === 'POST merge-upstream' && merge_type !== 'merge') return [];
    const readHead = headReaderOf(request, app);
    if (!readHead || !oldHead) return [];
    const merges = await mergeOnto(app, repository, oldHead.name, readHead).catch(() => []);
    return merges.flatMap((merge) => [`commit:${merge}`, mergedInKeyOf(merge)]);
  },
};
