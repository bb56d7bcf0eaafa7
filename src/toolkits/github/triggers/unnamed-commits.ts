// Finds the commits that GitHub makes for a write and leaves out of its reply. Whatever may be a person's is left out.
import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import type { App } from '../../../engine/toolkit/app.ts';
import { requestTo } from '../../builder/rest.ts';
import type { Repository } from '../fields.ts';
import { parsed } from '../replies.ts';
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
  return parsed(z.object({ head: z.object({ sha: z.string() }) }), await app(request)).head.sha;
}

export async function headOfBranch(app: App, repository: Repository, branch: unknown): Promise<string> {
  const request = requestTo('GET /repos/{owner}/{repo}/branches/{branch}', { ...repository, branch });
  return parsed(z.object({ commit: z.object({ sha: z.string() }) }), await app(request)).commit.sha;
}

/** The next head after `oldHead`, if it is a merge that GitHub made right on top of that. */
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
    const { parents, commit } = parsed(commitSchema, reply);
    const isMerge = parents.length === 2 && parents[0]?.sha === oldHead;
    return isMerge && commit.committer.email === GITHUB_EMAIL ? [ref] : [];
  }
  return [];
}

/**
 * The copies that a rebase made of a pull request's commits, which end at `last`. Each keeps its author and message.
 * They share one committer and time, which tells them from a copy that a person had picked onto the base.
 */
export async function rebasedCopies(
  app: App,
  repository: Repository,
  pull_number: unknown,
  last: string,
): Promise<string[]> {
  const read = (
    request: ReturnType<typeof requestTo>,
    isPastEnd?: (item: Commit) => boolean,
  ): Promise<Commit[]> => readAll(app, { request, item: commitSchema, idOf: ({ sha }) => sha }, isPastEnd);
  const workOf = ({ commit }: Commit): string => JSON.stringify([commit.author, commit.message.trim()]);
  const committerOf = ({ commit }: Commit): string => JSON.stringify(commit.committer);

  const originals = await read(
    requestTo('GET /repos/{owner}/{repo}/pulls/{pull_number}/commits', { ...repository, pull_number }),
  );
  const works = new Set(originals.map(workOf));
  const history = await read(
    requestTo('GET /repos/{owner}/{repo}/commits', { ...repository, sha: last }),
    (commit) => !works.has(workOf(commit)),
  );
  const bySha = new Map(history.map((commit) => [commit.sha, commit]));
  const copies: Commit[] = [];
  for (let commit = bySha.get(last); commit; commit = bySha.get(commit.parents[0]?.sha ?? '')) {
    if (!works.has(workOf(commit)) || committerOf(commit) !== committerOf(copies[0] ?? commit)) break;
    copies.push(commit);
  }
  return copies.slice(0, originals.length).map(({ sha }) => sha);
}
