import { lazily } from '../../engine/toolkit/schema.ts';
import type { Tool } from '../../engine/toolkit/tool.ts';
import { choice, optional, pageSize, text } from '../builder/fields.ts';
import { defineTool } from '../builder/tool.ts';

export const PAGING = { pagination: { next_page_token: String } };

const EVENT = {
  uri: String,
  name: String,
  status: String,
  start_time: String,
  end_time: String,
  event_type: String,
  location: Object,
  event_memberships: [{ user_name: String, user_email: String }],
  event_guests: [{ email: String }],
  meeting_notes_plain: String,
  cancellation: Object,
};

export const ownedBy = lazily(() =>
  optional({
    user: text("A user's uri, from CALENDLY_GET_CURRENT_USER. Give this or organization."),
    organization: text("An organization's uri, for everyone in it. It takes an admin."),
  }),
);

export const paging = lazily(() =>
  optional({ count: pageSize(100), page_token: text("The last result's pagination.next_page_token.") }),
);

/** Results name an event only by its uri, whose last part is the uuid. */
const inEvent = lazily(() => ({
  uuid: text("The event's uuid or uri.").transform((uri) => uri.slice(uri.lastIndexOf('/') + 1)),
}));

const status = lazily(() => choice(['active', 'canceled'], 'Only those with this status.'));

const list = defineTool({
  slug: 'CALENDLY_LIST_EVENTS',
  description: 'List the meetings that were booked through Calendly.',
  keywords: 'upcoming scheduled bookings appointments calls',
  scopes: ['scheduled_events:read'],
  request: 'GET /scheduled_events',
  input: () => ({
    ...ownedBy(),
    ...optional({
      status: status(),
      min_start_time: text('Only meetings from this time on, such as 2026-01-31T09:00:00Z.'),
      max_start_time: text('Only meetings before this time.'),
      invitee_email: text('Only meetings with this person.'),
      sort: choice(['start_time:asc', 'start_time:desc'], 'The order.'),
    }),
    ...paging(),
  }),
  output: { collection: [EVENT], ...PAGING },
});

const get = defineTool({
  slug: 'CALENDLY_GET_EVENT',
  description: 'Get a meeting that was booked through Calendly.',
  keywords: 'booking appointment details join link',
  scopes: ['scheduled_events:read'],
  request: 'GET /scheduled_events/{uuid}',
  input: inEvent,
  output: { resource: EVENT },
});

const listInvitees = defineTool({
  slug: 'CALENDLY_LIST_EVENT_INVITEES',
  description: 'List who booked a Calendly meeting, with their answers and the links to reschedule it.',
  keywords: 'attendees guests participants',
  scopes: ['scheduled_events:read'],
  request: 'GET /scheduled_events/{uuid}/invitees',
  input: () => ({
    ...inEvent(),
    ...optional({ status: status(), email: text('Only this person.') }),
    ...paging(),
  }),
  output: {
    collection: [
      {
        name: String,
        email: String,
        status: String,
        timezone: String,
        questions_and_answers: Array,
        reschedule_url: String,
      },
    ],
    ...PAGING,
  },
});

const cancel = defineTool({
  slug: 'CALENDLY_CANCEL_EVENT',
  description: 'Cancel a Calendly meeting. Its invitees are told.',
  keywords: 'call off booking appointment',
  scopes: ['scheduled_events:write'],
  request: 'POST /scheduled_events/{uuid}/cancellation',
  effect: 'delete',
  input: () => ({ ...inEvent(), reason: text('Shown to the invitees.').optional() }),
  output: { resource: { canceled_by: String, reason: String } },
});

export const eventTools: Tool[] = [list, get, listInvitees, cancel];
