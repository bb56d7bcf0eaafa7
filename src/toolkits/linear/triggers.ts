import { z } from 'zod';
import type { App } from '../../engine/toolkit/app.ts';
import type { ToolData } from '../../engine/toolkit/tool.ts';
import { defineTrigger, type Poll, type Trigger, type TriggerEvent } from '../../engine/toolkit/trigger.ts';
import { unexpectedReply } from '../builder/replies.ts';
import { type CommentFilter, commentFilter, matchesCommentFilter } from '../shared/comment-filter.ts';
import { advanceWindow, type Window, windowAround } from '../shared/window.ts';
import { keyOf } from './authorship.ts';
import { teamId as teamArgument } from './fields.ts';
import { type Connection, fetchAll, fetchOne, ifSupported, isSchemaMismatch } from './graphql.ts';
import { issueInBrief } from './issue-shapes.ts';
import { findTeam } from './names.ts';

const team = z.looseObject({ id: z.string(), key: z.string().optional(), name: z.string().optional() });
const inTeam = z.looseObject({
  teamId: z.string().optional(),
  team: team.optional(),
  url: z.string().optional(),
});

/** An issue or a comment, as a webhook has it. */
const entitySchema = inTeam.extend({
  id: z.string(),
  createdAt: z.string(),
  updatedAt: z.string(),
  issue: inTeam.nullish(),
  title: z.string().nullish(),
  body: z.string().nullish(),
  userId: z.string().nullish(),
  user: z.looseObject({ name: z.string().nullish(), email: z.string().nullish() }).nullish(),
});

const deliverySchema = z.looseObject({
  action: z.string(),
  type: z.string(),
  url: z.string().nullish(),
  data: entitySchema,
});

type Entity = z.output<typeof entitySchema>;

interface Subject extends Pick<Trigger, 'slug' | 'description'> {
  type: keyof typeof SOURCES;
  action: keyof typeof TIME_FIELDS;
}

interface Cursor {
  teamId: string;
  window: Window;
}

/** Linear's rate limit counts what a request could return, and most polls find nothing. */
const PAGE_SIZE = 25;
const TIME_FIELDS = { create: 'createdAt', update: 'updatedAt' } as const;
const RELATIONS = ['team', 'state', 'assignee', 'creator', 'project', 'cycle', 'issue', 'user'];

const SOURCES = {
  Issue: { field: 'issues', fields: `${issueInBrief.fields} creator { id name }` },
  Comment: {
    field: 'comments',
    fields: `id body createdAt updatedAt user { id name email }
      issue { id identifier title url team { id key name } } ${ifSupported('url parentId')}`,
  },
};

export const triggers: Trigger[] = [
  teamTrigger({
    slug: 'LINEAR_ISSUE_CREATED_TRIGGER',
    description: 'An issue is created in a team.',
    type: 'Issue',
    action: 'create',
  }),
  teamTrigger({
    slug: 'LINEAR_ISSUE_UPDATED_TRIGGER',
    description: "One of a team's issues changes. Several changes between two polls are one event.",
    type: 'Issue',
    action: 'update',
  }),
  teamTrigger({
    slug: 'LINEAR_COMMENT_EVENT_TRIGGER',
    description: "A comment is posted on one of a team's issues.",
    type: 'Comment',
    action: 'create',
  }),
];

function teamTrigger(subject: Subject): Trigger {
  const { slug, description, type, action } = subject;
  const filterFields = (type === 'Comment' ? commentFilter : {}) as typeof commentFilter;
  return defineTrigger({
    slug,
    description,
    scopes: ['read'],
    config: () => z.strictObject({ team_id: teamArgument, ...filterFields }),
    payload: () =>
      z.looseObject({
        action: z.literal(action),
        type: z.literal(type),
        url: z.string(),
        data: z.looseObject({ id: z.string() }).describe(`The ${type.toLowerCase()}.`),
      }),
    async start({ team_id }, app, now) {
      // Fetching the team refuses an id that the account cannot see. Otherwise the trigger would just never fire.
      const { id } = await fetchOne(app, 'team', await findTeam(app, team_id), 'id');
      return (await poll(subject, {}, app, { teamId: String(id), window: windowAround(now) })).cursor;
    },
    poll: (filter, app, cursor) => poll(subject, filter, app, cursor),
    receive({ team_id, ...filter }, { payload }) {
      const { data: delivery } = deliverySchema.safeParse(payload);
      if (
        delivery?.type !== type ||
        delivery.action !== action ||
        !isWanted(delivery.data, team_id, filter)
      ) {
        return [];
      }
      const event = eventOf(subject, delivery.data, delivery.url);
      return [
        { ...event, data: { ...event.data, actor: delivery.actor, updatedFrom: delivery.updatedFrom } },
      ];
    },
  });
}

async function poll(
  subject: Subject,
  filter: CommentFilter,
  app: App,
  { teamId, window }: Cursor,
): Promise<Poll<Cursor>> {
  const nodes = await fetchSince(subject, app, teamId, new Date(window.since).toISOString());
  const { data: entities } = z.array(entitySchema).safeParse(nodes.map(asInWebhook));
  if (!entities) throw unexpectedReply('Linear', 'linear');
  const timeOf = (entity: Entity): number => Date.parse(entity[TIME_FIELDS[subject.action]]);
  const found = entities
    .filter(
      (entity) =>
        isWanted(entity, teamId, filter) &&
        (subject.action === 'create' || entity.updatedAt !== entity.createdAt),
    )
    .map((entity) => ({ ...eventOf(subject, entity), at: timeOf(entity) }));
  const { events, cursor } = advanceWindow(window, found, entities.map(timeOf));
  return { events, cursor: { teamId, window: cursor } };
}

/** The filter only reduces what is read. A server without it, such as the emulator, is asked for everything. */
async function fetchSince(
  { type, action }: Subject,
  app: App,
  teamId: string,
  since: string,
): Promise<ToolData[]> {
  const { field, fields } = SOURCES[type];
  const ofTeam = { team: { id: { eq: teamId } } };
  const filter = {
    ...(type === 'Issue' ? ofTeam : { issue: ofTeam }),
    [TIME_FIELDS[action]]: { gte: since },
  };
  const narrowed: Connection['arguments'] = {
    filter: [`${type}Filter`, filter],
    includeArchived: ['Boolean', true],
  };
  try {
    return await fetchAll(app, { field, arguments: narrowed }, fields, PAGE_SIZE);
  } catch (error) {
    if (!isSchemaMismatch(error)) throw error;
    return fetchAll(app, { field }, fields, PAGE_SIZE);
  }
}

/** A webhook has each relation's id beside it, and its labels as a plain list. */
function asInWebhook(node: ToolData): ToolData {
  const ids = RELATIONS.filter((name) => name in node).map((name) => [
    `${name}Id`,
    (node[name] as ToolData | null)?.id ?? null,
  ]);
  const labels = (node.labels as { nodes: ToolData[] } | undefined)?.nodes;
  return {
    ...node,
    ...Object.fromEntries(ids),
    ...(labels && { labels, labelIds: labels.map(({ id }) => id) }),
  };
}

function isWanted(entity: Entity, team: string, filter: CommentFilter): boolean {
  const { body, userId, user } = entity;
  return belongsTo(entity, team) && matchesCommentFilter(filter, body, [userId, user?.name, user?.email]);
}

function belongsTo(entity: Entity, wanted: string): boolean {
  const { teamId, team } = entity.issue ?? entity;
  return [teamId, team?.id, team?.key, team?.name].some(
    (name) => name?.toLowerCase() === wanted.toLowerCase(),
  );
}

function eventOf({ type, action }: Subject, data: Entity, url?: string | null): TriggerEvent {
  return {
    key: keyOf(type, data.id, action === 'update' && data.updatedAt),
    text: action === 'create' ? (data.body ?? data.title) : undefined,
    data: { action, type, url: url ?? data.url ?? data.issue?.url, data },
  };
}
