import { z } from 'zod';
import type { AppReply } from '../../engine/toolkit/app.ts';
import { lazily } from '../../engine/toolkit/schema.ts';
import type { Tool, ToolData } from '../../engine/toolkit/tool.ts';
import { choice, flag, id, optional, pageSize, text, texts } from '../builder/fields.ts';
import { defineTool } from '../builder/tool.ts';

export const inOrganization = lazily(() => ({
  organization_id_or_slug: id("The organization's slug, as in its address."),
}));

export const cursor = lazily(() => text("The last result's next_cursor."));

/** Sentry always links to a next page, and says beside the link whether it has any results. */
export function withNextCursor(data: ToolData, { headers }: AppReply): ToolData {
  const [, next = null] = /rel="next"; results="true"; cursor="([^"]+)"/.exec(String(headers.link)) ?? [];
  return { ...data, next_cursor: next };
}

const ISSUE = {
  id: String,
  shortId: String,
  title: String,
  culprit: String,
  permalink: String,
  level: String,
  status: String,
  priority: String,
  count: String,
  userCount: Number,
  firstSeen: String,
  lastSeen: String,
  project: { slug: String },
  assignedTo: { name: String, email: String },
};

const EVENT = {
  eventID: String,
  title: String,
  message: String,
  dateCreated: String,
  tags: [{ key: String, value: String }],
};

const inIssue = lazily(() => ({ ...inOrganization(), issue_id: id("The issue's numeric id.") }));
const period = lazily(() => text('Only this far back, such as 24h or 14d.'));

const list = defineTool({
  slug: 'SENTRY_LIST_AN_ORGANIZATIONS_ISSUES',
  description: 'Search or list the issues of a Sentry organization.',
  keywords: 'errors exceptions crashes bugs production unresolved',
  scopes: ['event:read'],
  request: 'GET /organizations/{organization_id_or_slug}/issues/',
  input: () => ({
    ...inOrganization(),
    ...optional({
      query: z
        .string()
        .describe(
          'A Sentry search, such as "is:unresolved assigned:me", or a short id. Default: is:unresolved.',
        ),
      project: z.array(z.int()).describe('Only these projects, by numeric id.'),
      environment: texts('Only these environments.'),
      statsPeriod: period(),
      sort: choice(['date', 'new', 'freq', 'user', 'trends'], 'Default: date, when it was last seen.'),
      limit: pageSize(100),
      cursor: cursor(),
    }),
  }),
  query: (args) => ({ ...args, shortIdLookup: 1 }),
  list: 'issues',
  result: withNextCursor,
  output: { issues: [ISSUE], next_cursor: String },
});

const get = defineTool({
  slug: 'SENTRY_GET_ORGANIZATION_ISSUE_DETAILS',
  description: 'Get a Sentry issue, with its counts and the releases that it was first and last seen in.',
  keywords: 'error exception crash bug',
  scopes: ['event:read'],
  request: 'GET /organizations/{organization_id_or_slug}/issues/{issue_id}/',
  input: inIssue,
  output: { ...ISSUE, metadata: Object, firstRelease: { version: String }, lastRelease: { version: String } },
});

const update = defineTool({
  slug: 'SENTRY_UPDATE_ISSUE_ATTRIBUTES_IN_ORGANIZATION',
  description: 'Resolve, ignore, reopen or assign a Sentry issue.',
  keywords: 'close fixed mute archive triage error',
  scopes: ['event:write'],
  request: 'PUT /organizations/{organization_id_or_slug}/issues/{issue_id}/',
  input: () => ({
    ...inIssue(),
    ...optional({
      status: choice(['resolved', 'resolvedInNextRelease', 'unresolved', 'ignored'], 'Its new status.'),
      assignedTo: z.string().describe('An email address, user:ID or team:ID. Empty to unassign it.'),
      isBookmarked: flag('Whether the connected user has it bookmarked.'),
    }),
  }),
  output: ISSUE,
});

const listEvents = defineTool({
  slug: 'SENTRY_LIST_AN_ISSUES_EVENTS',
  description: 'List the occurrences of a Sentry issue.',
  keywords: 'error instances affected users',
  scopes: ['event:read'],
  request: 'GET /organizations/{organization_id_or_slug}/issues/{issue_id}/events/',
  input: () => ({
    ...inIssue(),
    ...optional({
      query: text('A Sentry search, such as "release:1.2".'),
      statsPeriod: period(),
      cursor: cursor(),
    }),
  }),
  list: 'events',
  result: withNextCursor,
  output: { events: [EVENT], next_cursor: String },
});

const getEvent = defineTool({
  slug: 'SENTRY_RETRIEVE_AN_ISSUE_EVENT',
  description: 'Get one occurrence of a Sentry issue, with its stack trace and breadcrumbs.',
  keywords: 'traceback debug error exception crash cause',
  scopes: ['event:read'],
  request: 'GET /organizations/{organization_id_or_slug}/issues/{issue_id}/events/{event_id}/',
  input: () => ({
    ...inIssue(),
    event_id: text("An event's id, or latest, oldest or recommended.").default('latest'),
  }),
  output: { ...EVENT, entries: Array, contexts: Object, user: Object, release: { version: String } },
});

export const issueTools: Tool[] = [list, get, update, listEvents, getEvent];
