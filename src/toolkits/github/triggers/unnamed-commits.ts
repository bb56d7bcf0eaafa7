// Finds the commits that GitHub makes for a write but does not name in its reply. When in doubt, a commit is taken to
// be a person's, and is not returned.

import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import type { App, AppRequest } from '../../../engine/toolkit/app.ts';
import { requestTo } from '../../builder/rest.ts';
import { parseReply } from '../api.ts';
import type { Repository } from '../fields.ts';
import { readAll } from './listing.ts';

/** The committer of the merges that GitHub makes itself. */
const GITHUB_EMAIL = 'noreply@github.com';
/** GitHub updates a pull request's branch after it has answered. The tool's result waits for these pauses at most. */
const PAUSES_MS = [0, 250, 500, 1000, 2000, 4000];

const signature = z.object({ email: z.string(), date: z.string() });
const commitSchema = z.object({
  sha: z.string(),
  parents: z.array(z.object({ sha: z.string() })),
  commit: z.object({ message: z.string(), author: signature, committer: signature }),
});

type Commit = z.output<typeof commitSchema>;

export async function headOfPull(app: App, repository: Repository, pull_number: unknown): Promise<string> {
  const request = requestTo('GET /repos/{owner}/{repo}/pulls/{pull_number}', { ...repository, pull_number });
  return parseReply(z.object({ head: z.object({ sha: z.string() }) }), await app(request)).head.sha;
}

export async function headOfBranch(app: App, repository: Repository, branch: unknown): Promise<string> {
  const request = requestTo('GET /repos/{owner}/{repo}/branches/{branch}', { ...repository, branch });
  return parseReply(z.object({ commit: z.object({ sha: z.string() }) }), await app(request)).commit.sha;
}

/** Waits for the branch to move, and returns the new head if that is a merge which GitHub made onto `oldHead`. */
export async function mergeOnto(
  app: App,
  repository: Repository,
  oldHead: string,
  readHead: () => Promise<string>,
): Promise<string[]> {
  for (const pause of PAUSES_MS) {
    await sleep(pause);
    const ref = await readHead();
    if (ref === oldHead) continue;
    const reply = await app(requestTo('GET /repos/{owner}/{repo}/commits/{ref}', { ...repository, ref }));
    const { parents, commit } = parseReply(commitSchema, reply);
    const isMerge = parents.length === 2 && parents[0]?.sha === oldHead;
    return isMerge && commit.committer.email === GITHUB_EMAIL ? [ref] : [];
  }
  return [];
}

/**
 * The copies that a rebase made of a pull request's commits, ending at `last`. Each copy keeps its author and message.
 * All have the same committer and commit time, which tells them from a commit that a person cherry-picked onto the
 * base.
 */
export async function rebasedCopies(
  app: App,
  repository: Repository,
  pull_number: unknown,
  last: string,
): Promise<string[]> {
  const read = (request: AppRequest, isPastEnd?: (item: Commit) => boolean): Promise<Commit[]> =>
    readAll(app, { request, item: commitSchema, idOf: ({ sha }) => sha }, isPastEnd);
  const authorAndMessageOf = ({ commit }: Commit): string =>
    JSON.stringify([commit.author, commit.message.trim()]);
  const committerOf = ({ commit }: Commit): string => JSON.stringify(commit.committer);

  const originals = await read(
    requestTo('GET /repos/{owner}/{repo}/pulls/{pull_number}/commits', { ...repository, pull_number }),
  );
  const originalKeys = new Set(originals.map(authorAndMessageOf));
  const history = await read(
    requestTo('GET /repos/{owner}/{repo}/commits', { ...repository, sha: last }),
    (commit) => !originalKeys.has(authorAndMessageOf(commit)),
  );
  const bySha = new Map(history.map((commit) => [commit.sha, commit]));
  const copies: Commit[] = [];
  for (let commit = bySha.get(last); commit; commit = bySha.get(commit.parents[0]?.sha ?? '')) {
    if (
      !originalKeys.has(authorAndMessageOf(commit)) ||
      committerOf(commit) !== committerOf(copies[0] ?? commit)
    )
      break;
    copies.push(commit);
  }
  return copies.slice(0, originals.length).map(({ sha }) => sha);
}
