import { z } from 'zod';
import { path, pathSegment } from '../../engine/toolkit/path.ts';
import { defineTool, type Tool } from '../../engine/toolkit/tool.ts';
import { googleScope } from '../shared/google.ts';
import { optionalText, pageOf, pageToken } from '../shared/google-client.ts';
import { nested, view } from '../shared/views.ts';
import { calendarId, calendarOf } from './api.ts';

const WRITE_RULES = googleScope('calendar.acls');

const oneRule = {
  output: () =>
    z.looseObject({ id: z.string(), role: z.string(), scope: z.looseObject({ type: z.string() }) }),
  forAgent: view(['id', 'role', 'scope']),
};

const listRules = defineTool({
  slug: 'GOOGLECALENDAR_ACL_LIST',
  description: 'List who a calendar is shared with, and what each may do.',
  keywords: 'access permissions can see sharing rules',
  tags: ['readOnlyHint', 'openWorldHint'],
  scopes: [googleScope('calendar.acls.readonly')],
  input: () =>
    z.strictObject({
      calendar_id: calendarId,
      max_results: z.int().min(1).max(250).optional(),
      page_token: pageToken,
      show_deleted: z.boolean().optional(),
      sync_token: optionalText("An earlier result's nextSyncToken."),
    }),
  output: () => pageOf('items', oneRule.output()),
  async run({ calendar_id, max_results, page_token, show_deleted, sync_token }, app) {
    const query = {
      maxResults: max_results,
      pageToken: page_token,
      showDeleted: show_deleted,
      syncToken: sync_token,
    };
    const { items = [], ...page } = await calendarOf(app, calendar_id)('GET', '/acl', { query });
    return { ...page, items };
  },
  forAgent: view(['nextPageToken'], { items: nested(oneRule.forAgent) }),
});

const share = defineTool({
  slug: 'GOOGLECALENDAR_ACL_INSERT',
  description: 'Share a calendar with a person, a group or a domain, or change what they may do.',
  keywords: 'give grant access permission let see view edit',
  tags: ['createHint', 'updateHint', 'openWorldHint'],
  scopes: [WRITE_RULES],
  input: () =>
    z.strictObject({
      calendar_id: calendarId,
      // Google's role "none" ends the sharing, which is for the tool that is tagged destructive.
      role: z.enum(['freeBusyReader', 'reader', 'writer', 'owner']),
      scope: z.strictObject({
        type: z.enum(['user', 'group', 'domain', 'default']).describe('default makes it public.'),
        value: z.string().optional().describe('The email address or the domain.'),
      }),
      send_notifications: z.boolean().optional(),
    }),
  run: ({ calendar_id, send_notifications, ...body }, app) =>
    calendarOf(app, calendar_id)('POST', '/acl', { query: { sendNotifications: send_notifications }, body }),
  ...oneRule,
});

const unshare = defineTool({
  slug: 'GOOGLECALENDAR_ACL_DELETE',
  description: 'Stop sharing a calendar with someone.',
  keywords: 'revoke remove access permission unshare',
  tags: ['destructiveHint', 'idempotentHint', 'openWorldHint'],
  scopes: [WRITE_RULES],
  input: () =>
    z.strictObject({ calendar_id: calendarId, rule_id: pathSegment.describe('As "user:ana@example.com".') }),
  output: () => z.object({ success: z.boolean() }),
  async run({ calendar_id, rule_id }, app) {
    await calendarOf(app, calendar_id)('DELETE', path`/acl/${rule_id}`);
    return { success: true };
  },
});

export const sharingTools: Tool[] = [listRules, share, unshare];
