import { z } from 'zod';
import { type App, waitAfter } from '../../../engine/toolkit/app.ts';
import { defineTrigger, type Poll, type TriggerEvent } from '../../../engine/toolkit/trigger.ts';
import { ignoring } from '../../builder/replies.ts';
import { requestTo } from '../../builder/rest.ts';
import { nextPageOf, parseReply } from '../api.ts';
import { inRepository, type Repository } from '../fields.ts';
import { PAGE_SIZE, readAll } from './listing.ts';
import { payloadOf } from './webhooks.ts';

const BRANCH_PREFIX = 'refs/heads/';

const commitSchema = z.object({
  sha: z.string(),
  html_url: z.string(),
  parents: z.array(z.object({ sha: z.string() })),
  author: z.object({ login: z.string().optional() }).nullable(),
  commit: z.object({
    message: z.string(),
    author: z.object({ name: z.string() }),
    committer: z.object({ date: z.string() }),
  }),
});

const pushSchema = z.object({
  ref: z.string().startsWith(BRANCH_PREFIX),
  repository: z.object({ html_url: z.string() }),
  commits: z.array(
    z.object({
      id: z.string(),
      message: z.string(),
      timestamp: z.string(),
      author: z.object({ name: z.string(), username: z.string().optional() }),
      distinct: z.boolean().default(true),
    }),
  ),
});

export type Commit = z.output<typeof commitSchema>;
/** The latest commit of each branch. A commit's date says nothing of when it was pushed. */
type Heads = [branch: string, sha: string][];

export const commitPushed = defineTrigger({
  slug: 'GITHUB_COMMIT_EVENT',
  description: 'A commit that is new to a repository is pushed to any of its branches.',
  scopes: ['repo'],
  config: () => z.strictObject(inRepository),
  payload: () =>
    z.object({
      id: z.string().describe('Its sha.'),
      branch: z.string(),
      author: z.string().describe('A login, or else a name.'),
      message: z.string(),
      timestamp: z.string(),
      url: z.string(),
    }),
  start: (repository, app) => readHeads(app, repository),
  async poll(repository, app, before) {
    return pushesBetween(app, repository, new Map(before), new Map(await readHeads(app, repository)));
  },
  receive(repository, delivery) {
    const push = payloadOf(delivery, 'push', repository, pushSchema);
    if (!push) return [];
    const branch = push.ref.slice(BRANCH_PREFIX.length);
    return push.commits.flatMap(({ id, message, timestamp, author, distinct }) => {
      const url = `${push.repository.html_url}/commit/${id}`;
      const data = { id, branch, author: author.username ?? author.name, message, timestamp, url };
      return distinct ? { key: `commit:${id}`, data, text: message } : [];
    });
  },
});

async function readHeads(app: App, repository: Repository): Promise<Heads> {
  const branches = await readAll(app, {
    request: requestTo('GET /repos/{owner}/{repo}/branches', { ...repository }),
    item: z.object({ name: z.string(), commit: z.object({ sha: z.string() }) }),
    idOf: ({ name }) => name,
  });
  return branches.map(({ name, commit }) => [name, commit.sha]);
}

/** A branch that cannot be read keeps its old head, so the next poll tries again. The others are still reported. */
async function pushesBetween(
  app: App,
  repository: Repository,
  before: Map<string, string>,
  after: Map<string, string>,
): Promise<Poll<Heads>> {
  const known = new Set(before.values());
  const moved = [...after].filter(([, head]) => !known.has(head));
  if (moved.length === 0) return { events: [], cursor: [...after] };
  const details = await app(requestTo('GET /repos/{owner}/{repo}', { ...repository }));
  const { default_branch } = parseReply(z.object({ default_branch: z.string() }), details);

  const events = new Map<string, TriggerEvent>();
  const unread = new Set(moved.map(([branch]) => branch));
  let failure: unknown;
  for (const [branch, head] of moved) {
    const trunk = branch === default_branch ? undefined : after.get(default_branch);
    try {
      const commits = await newCommits(app, repository, head, [before.get(branch), trunk]);
      for (const commit of withoutHistory(commits, known)) {
        if (!events.has(commit.sha)) events.set(commit.sha, eventOf(commit, branch));
      }
      unread.delete(branch);
    } catch (error) {
      failure = error;
      if (waitAfter(error) !== undefined) break;
    }
  }
  if (unread.size === moved.length) throw failure;
  const kept = [...before].filter(([branch]) => unread.has(branch));
  return {
    events: [...events.values()],
    cursor: [...[...after].filter(([branch]) => !unread.has(branch)), ...kept],
  };
}

/** The commits that lead to `head` and to none of `bases`, oldest first. Only `head`, if no base is related to it. */
async function newCommits(
  app: App,
  repository: Repository,
  head: string,
  bases: (string | undefined)[],
): Promise<Commit[]> {
  let commits: Commit[] | undefined;
  for (const base of bases) {
    const beyond = base && (await compare(app, repository, `${base}...${head}`).catch(ignoring(404)));
    if (!beyond) continue;
    const shas = new Set(beyond.map(({ sha }) => sha));
    commits = commits?.filter(({ sha }) => shas.has(sha)) ?? beyond;
  }
  const request = requestTo('GET /repos/{owner}/{repo}/commits', { ...repository, sha: head, per_page: 1 });
  return commits ?? parseReply(z.array(commitSchema), await app(request));
}

export async function compare(app: App, repository: Repository, basehead: string): Promise<Commit[]> {
  const commits: Commit[] = [];
  for (let page: number | undefined = 1; page; ) {
    const args = { ...repository, basehead, page, per_page: PAGE_SIZE };
    const reply = await app(requestTo('GET /repos/{owner}/{repo}/compare/{basehead}', args));
    commits.push(...parseReply(z.object({ commits: z.array(commitSchema) }), reply).commits);
    page = nextPageOf(reply).next_page;
  }
  return commits;
}

/** Leaves out the `known` commits and their ancestors, such as the commits of a branch that was just merged. */
function withoutHistory(commits: Commit[], known: Set<string>): Commit[] {
  const parents = new Map(commits.map((commit) => [commit.sha, commit.parents]));
  const old = new Set(known);
  // A set's loop also visits what is added during it.
  for (const sha of old) for (const parent of parents.get(sha) ?? []) old.add(parent.sha);
  return commits.filter(({ sha }) => !old.has(sha));
}

function eventOf({ sha, html_url, author, commit }: Commit, branch: string): TriggerEvent {
  return {
    key: `commit:${sha}`,
    text: commit.message,
    data: {
      id: sha,
      branch,
      author: author?.login ?? commit.author.name,
      message: commit.message,
      timestamp: commit.committer.date,
      url: html_url,
    },
  };
}
