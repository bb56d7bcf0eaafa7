import { z } from 'zod';
import type { App } from '../../../engine/toolkit/app.ts';
import { defineTrigger, type Poll, type TriggerEvent } from '../../../engine/toolkit/trigger.ts';
import { requestTo } from '../../builder/rest.ts';
import { type CommentFilter, commentFilter, matchesCommentFilter } from '../../shared/comment-filter.ts';
import { advanceWindow, type Window } from '../../shared/window.ts';
import { inRepository, positiveInteger, type Repository } from '../fields.ts';
import { latestWindow, readWindow, type Timeline } from './listing.ts';
import { describePost, postPayload, postSchema } from './posts.ts';
import { payloadOf } from './webhooks.ts';

const issueSchema = postSchema.extend({
  number: z.int(),
  title: z.string(),
  pull_request: z.unknown().optional(),
});
const commentSchema = postSchema.extend({ issue_url: z.string() });

export const issueAdded = defineTrigger({
  slug: 'GITHUB_ISSUE_ADDED_EVENT',
  description: 'An issue is opened in a repository.',
  scopes: ['repo'],
  config: () => z.strictObject(inRepository),
  payload: () =>
    postPayload(['opened'], {
      issue_id: z.int(),
      number: z.int(),
      title: z.string(),
      description: z.string(),
    }),
  start: (repository, app) => start(app, issues(repository)),
  poll: (repository, app, window) => poll(app, issues(repository), window),
  receive(repository, delivery) {
    const opening = z.object({ action: z.literal('opened'), issue: issueSchema });
    const payload = payloadOf(delivery, 'issues', repository, opening);
    return payload ? issues(repository).eventsOf(payload.issue) : [];
  },
});

export const commentCreated = defineTrigger({
  slug: 'GITHUB_ISSUE_COMMENT_CREATED_TRIGGER',
  description: 'A comment is posted on an issue or a pull request.',
  scopes: ['repo'],
  config: () =>
    z.strictObject({
      ...inRepository,
      issue_number: positiveInteger.optional().describe('Only on this issue or pull request.'),
      ...commentFilter,
    }),
  payload: () => postPayload(['created'], { comment_id: z.int(), issue_number: z.int(), body: z.string() }),
  start: (config, app) => start(app, comments(config)),
  poll: (config, app, window) => poll(app, comments(config), window),
  receive(config, delivery) {
    const creation = z.object({ action: z.literal('created'), comment: commentSchema });
    const payload = payloadOf(delivery, 'issue_comment', config, creation);
    return payload ? comments(config).eventsOf(payload.comment) : [];
  },
});

interface Additions<Item> extends Timeline<Item> {
  /** None, if the trigger is not about this item. */
  eventsOf(item: Item): TriggerEvent[];
}

const NEWEST_FIRST = { sort: 'created', direction: 'desc' };

function issues(repository: Repository): Additions<z.output<typeof issueSchema>> {
  return {
    request: requestTo('GET /repos/{owner}/{repo}/issues', { ...repository, ...NEWEST_FIRST, state: 'all' }),
    item: issueSchema,
    idOf: ({ id }) => id,
    timeOf: ({ created_at }) => created_at,
    eventsOf(issue) {
      const { id, number, title, body } = issue;
      const data = { ...describePost('opened', issue), issue_id: id, number, title, description: body ?? '' };
      return issue.pull_request ? [] : [{ key: `issue:${id}`, data, text: title }];
    },
  };
}

function comments({
  owner,
  repo,
  issue_number: wanted,
  ...filter
}: Repository & CommentFilter & { issue_number?: number | undefined }): Additions<
  z.output<typeof commentSchema>
> {
  return {
    request: requestTo('GET /repos/{owner}/{repo}/issues/comments', { owner, repo, ...NEWEST_FIRST }),
    item: commentSchema,
    idOf: ({ id }) => id,
    timeOf: ({ created_at }) => created_at,
    eventsOf(comment) {
      const issue_number = Number(comment.issue_url.split('/').at(-1));
      const data = {
        ...describePost('created', comment),
        comment_id: comment.id,
        issue_number,
        body: comment.body ?? '',
      };
      const isWanted =
        (!wanted || wanted === issue_number) &&
        matchesCommentFilter(filter, comment.body, [comment.user?.login]);
      return isWanted ? [{ key: `comment:${comment.id}`, data, text: comment.body }] : [];
    },
  };
}

async function start<Item>(app: App, additions: Additions<Item>): Promise<Window> {
  return (await poll(app, additions, await latestWindow(app, additions))).cursor;
}

async function poll<Item>(app: App, additions: Additions<Item>, window: Window): Promise<Poll<Window>> {
  const items = await readWindow(app, additions, window);
  const timeOf = (item: Item): number => Date.parse(additions.timeOf(item));
  const found = items.flatMap((item) =>
    additions.eventsOf(item).map((event) => ({ ...event, at: timeOf(item) })),
  );
  return advanceWindow(window, found, items.map(timeOf));
}
