import { z } from 'zod';
import type { App } from '../../../engine/toolkit/app.ts';
import { defineTrigger, type Poll, type TriggerEvent } from '../../../engine/toolkit/trigger.ts';
import { requestTo } from '../../builder/rest.ts';
import { advanceWindow, type DatedEvent, type Window } from '../../shared/window.ts';
import { inRepository, type Repository } from '../fields.ts';
import { closingKeyOf, MERGED, mergedInKeyOf } from './authorship.ts';
import { type Commit, compare } from './commits.ts';
import { latestWindow, readAll, readWindow, type Timeline } from './listing.ts';
import { describePost, postPayload, postSchema } from './posts.ts';
import { payloadOf } from './webhooks.ts';

const ACTIONS = ['opened', 'synchronize', 'closed'] as const;

const pullSchema = postSchema.extend({
  number: z.int(),
  title: z.string(),
  updated_at: z.string(),
  closed_at: z.string().nullable(),
  merged_at: z.string().nullable(),
  head: z.object({ sha: z.string() }),
});

type Action = (typeof ACTIONS)[number];
type Pull = z.output<typeof pullSchema>;

interface Cursor {
  window: Window;
  /** The head commit of each open pull request, by number. In GitHub's list, a new head is the only sign of a push. */
  heads: Record<number, string>;
}

export const pullRequestChanged = defineTrigger({
  slug: 'GITHUB_PULL_REQUEST_EVENT',
  description: 'A pull request is opened, gets new commits ("synchronize"), or is merged or closed.',
  scopes: ['repo'],
  config: () => z.strictObject(inRepository),
  payload: () =>
    postPayload([...ACTIONS], {
      number: z.int(),
      title: z.string(),
      description: z.string(),
      head_sha: z.string(),
      merged: z.boolean(),
    }),
  async start(repository, app) {
    const open = await readAll(app, pulls(repository, 'open'));
    const heads = Object.fromEntries(open.map(({ number, head }) => [number, head.sha]));
    const window = await latestWindow(app, pulls(repository, 'all'));
    return (await poll(repository, app, { window, heads })).cursor;
  },
  poll,
  receive(repository, delivery) {
    const change = z.object({ action: z.enum(ACTIONS), pull_request: pullSchema });
    const payload = payloadOf(delivery, 'pull_request', repository, change);
    return payload ? [eventOf(repository, payload.action, payload.pull_request)] : [];
  },
});

function pulls(repository: Repository, state: 'open' | 'all'): Timeline<Pull> {
  return {
    request: requestTo('GET /repos/{owner}/{repo}/pulls', {
      ...repository,
      state,
      sort: 'updated',
      direction: 'desc',
    }),
    item: pullSchema,
    idOf: ({ id }) => id,
    timeOf: ({ updated_at }) => updated_at,
  };
}

async function poll(repository: Repository, app: App, before: Cursor): Promise<Poll<Cursor>> {
  const updated = await readWindow(app, pulls(repository, 'all'), before.window);
  const heads = { ...before.heads };
  const found: DatedEvent[] = [];
  for (const pull of updated) {
    const { number, head, closed_at } = pull;
    const add = (action: Action, time: string, pushed?: Commit[]): number =>
      found.push({ ...eventOf(repository, action, pull, pushed), at: Date.parse(time) });
    add('opened', pull.created_at);
    if (heads[number] && heads[number] !== head.sha) {
      // The head may be Tollgate's commit while earlier commits of the push are a person's, so all are listed.
      const commits = await compare(app, repository, `${heads[number]}...${head.sha}`).catch(() => undefined);
      add('synchronize', closed_at ?? pull.updated_at, commits);
    }
    if (closed_at) {
      add('closed', closed_at);
      delete heads[number];
    } else {
      heads[number] = head.sha;
    }
  }
  const times = updated.map(({ updated_at }) => Date.parse(updated_at));
  const { events, cursor: window } = advanceWindow(before.window, found, times);
  return { events, cursor: { window, heads } };
}

/**
 * For each pushed commit, the keys that would show it to be Tollgate's own write. A commit that came in through a
 * merge also counts as Tollgate's if Tollgate made that merge, by updating the branch.
 */
function changesOfPush(head: string, pushed: Commit[]): string[][] {
  const parents = new Map(pushed.map((commit) => [commit.sha, commit.parents.map(({ sha }) => sha)]));
  const firstParents = new Set([head]);
  // A set's loop also visits what is added during it.
  for (const sha of firstParents)
    for (const first of parents.get(sha)?.slice(0, 1) ?? []) firstParents.add(first);
  const mergeOf = new Map<string, string>();
  for (const merge of [...firstParents].reverse()) {
    const brought = new Set(parents.get(merge));
    for (const sha of brought) {
      if (firstParents.has(sha) || mergeOf.has(sha)) continue;
      mergeOf.set(sha, merge);
      for (const parent of parents.get(sha) ?? []) brought.add(parent);
    }
  }
  return [head, ...parents.keys()].map((sha) => {
    const merge = mergeOf.get(sha);
    return [`commit:${sha}`, ...(merge ? [mergedInKeyOf(merge)] : [])];
  });
}

function eventOf(repository: Repository, action: Action, pull: Pull, pushed: Commit[] = []): TriggerEvent {
  const { id, number, title, body, head, closed_at, merged_at } = pull;
  const occurrence = { opened: '', synchronize: head.sha, closed: closed_at }[action];
  const key = `pull:${id}:${action}:${occurrence}`;
  const changes = {
    opened: [key],
    synchronize: changesOfPush(head.sha, pushed),
    closed: [closingKeyOf(repository, number, merged_at ? MERGED : closed_at)],
  }[action];
  return {
    key,
    changes,
    text: action === 'opened' ? title : undefined,
    data: {
      ...describePost(action, pull),
      number,
      title,
      description: body ?? '',
      head_sha: head.sha,
      merged: merged_at !== null,
    },
  };
}
