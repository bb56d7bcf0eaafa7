import { z } from 'zod';
import { HOUR, MINUTE, SECOND } from '../../base/clock.ts';
import type { ToolData } from '../../engine/toolkit/tool.ts';
import { defineTrigger, type Trigger, type TriggerEvent } from '../../engine/toolkit/trigger.ts';
import { allPages } from '../shared/google-client.ts';
import {
  type CalendarEvent,
  calendarId,
  calendarOf,
  type EventPage,
  MAX_PAGE,
  READ_EVENTS,
  timeIn,
  zoneOf,
} from './api.ts';
import { changesIn } from './authorship.ts';
import { type Change, type Cursor, changesSince, startCursor } from './changes.ts';
import { momentOf } from './times.ts';

type Kind = Change['kinds'][number];

function payloadOf(event: CalendarEvent, calendar_id: string): ToolData {
  const { summary, description, location, status, visibility, attendees, organizer, creator } = event;
  return {
    event_id: event.id,
    calendar_id,
    summary,
    description,
    location,
    status,
    visibility,
    attendees,
    start_time: timeIn(event.start),
    end_time: timeIn(event.end),
    organizer_email: organizer?.email,
    organizer_name: organizer?.displayName,
    creator_email: creator?.email,
    creator_name: creator?.displayName,
    created_at: event.created,
    updated_at: event.updated,
    recurring_event_id: event.recurringEventId,
    html_link: event.htmlLink,
    hangout_link: event.hangoutLink,
  };
}

function payloadSchema(): z.ZodObject {
  const names = [
    'summary',
    'description',
    'location',
    'status',
    'start_time',
    'end_time',
    'organizer_email',
    'html_link',
  ];
  return z.looseObject({
    event_id: z.string(),
    calendar_id: z.string(),
    ...Object.fromEntries(names.map((name) => [name, z.string().optional()])),
    attendees: z.array(z.looseObject({})).optional(),
  });
}

function changeTrigger(slug: string, description: string, wanted: Kind[]): Trigger {
  return defineTrigger({
    slug,
    description,
    scopes: [READ_EVENTS],
    config: () =>
      z.strictObject({
        calendarId,
        showDeleted: z.boolean().default(true).describe('For the sync trigger: report deletions too.'),
        maxResults: z.int().min(1).optional().describe('Not needed: every change is read.'),
      }),
    payload: () => payloadSchema().extend({ event_type: z.enum(wanted) }),
    start: (config, app, now): Promise<Cursor> => startCursor(calendarOf(app, config.calendarId), now),
    async poll({ calendarId, showDeleted }, app, last, now) {
      const { changes, cursor } = await changesSince(calendarOf(app, calendarId), last, now);
      const events = changes.flatMap(({ event, kinds }) => {
        const kind = kinds.find((each) => wanted.includes(each));
        if (!kind || (kind === 'deleted' && wanted.length > 1 && !showDeleted)) return [];
        const isOnce = wanted.length === 1 && kind === 'created';
        const key = isOnce ? event.id : `${event.id} ${event.updated ?? event.etag}`;
        // An event that was made and then changed is two changes, for a trigger that wants both.
        const reported = kind === 'created' ? kinds.filter((each) => wanted.includes(each)) : [kind];
        return {
          key,
          data: { ...payloadOf(event, calendarId), event_type: kind },
          changes: reported.map((each) => changesIn(event, each)),
          text: kind === 'created' ? event.summary : undefined,
        };
      });
      return { events, cursor };
    },
  });
}

const startingSoon = defineTrigger({
  slug: 'GOOGLECALENDAR_EVENT_STARTING_SOON_TRIGGER',
  description: 'An event that was not declined is about to start.',
  scopes: [READ_EVENTS],
  config: () =>
    z.strictObject({
      calendarId,
      minutesBeforeStart: z.number().min(0).max(40_320).default(10),
      includeAllDay: z.boolean().default(false),
      countdownWindowMinutes: z.number().min(0).default(60).describe('Only repeated in the payload.'),
    }),
  payload: () => payloadSchema().extend({ minutes_until_start: z.number(), start_timestamp: z.int() }),
  async start(config, app, now) {
    // This request fails for a wrong calendar id, so the mistake shows when the trigger is made.
    await zoneOf(calendarOf(app, config.calendarId));
    return { readAt: now };
  },
  async poll(config, app, { readAt }, now, intervalMs) {
    // An event that began since the last poll is reported late. After an outage, that goes back only an hour.
    const from = Math.max(readAt, now - HOUR - intervalMs);
    const to = now + config.minutesBeforeStart * MINUTE;
    const query = {
      timeMin: new Date(from - SECOND).toISOString(),
      timeMax: new Date(to + SECOND).toISOString(),
      singleEvents: true,
      orderBy: 'startTime',
      maxResults: MAX_PAGE,
    };
    const calendar = calendarOf(app, config.calendarId);
    const pages = await allPages((pageToken) =>
      calendar<EventPage>('GET', '/events', { query: { ...query, pageToken } }),
    );

    const events: TriggerEvent[] = [];
    for (const event of pages.flatMap(({ items }) => items ?? [])) {
      const start = event.start?.dateTime ?? (config.includeAllDay && event.start?.date);
      const isDeclined = event.attendees?.some(
        ({ self, responseStatus }) => self && responseStatus === 'declined',
      );
      if (!start || isDeclined) continue;
      const at = (await momentOf(start, pages[0]?.timeZone ?? 'UTC')).epochMilliseconds;
      if (at < from || at > to) continue;
      const countdown = {
        start_timestamp: Math.floor(at / SECOND),
        minutes_until_start: Math.round((at - now) / MINUTE),
        countdown_window_minutes: config.countdownWindowMinutes,
      };
      events.push({
        key: `${event.id} ${at}`,
        data: { ...payloadOf(event, config.calendarId), ...countdown },
      });
    }
    return { events, cursor: { readAt: now } };
  },
});

export const triggers: Trigger[] = [
  changeTrigger('GOOGLECALENDAR_GOOGLE_CALENDAR_EVENT_CREATED_TRIGGER', 'An event was created.', ['created']),
  changeTrigger(
    'GOOGLECALENDAR_GOOGLE_CALENDAR_EVENT_UPDATED_TRIGGER',
    'An event was changed, or a guest answered.',
    ['updated'],
  ),
  changeTrigger('GOOGLECALENDAR_EVENT_CANCELED_DELETED_TRIGGER', 'An event was canceled or deleted.', [
    'deleted',
  ]),
  changeTrigger(
    'GOOGLECALENDAR_GOOGLE_CALENDAR_EVENT_SYNC_TRIGGER',
    'An event was created, changed or deleted.',
    ['created', 'updated', 'deleted'],
  ),
  startingSoon,
];
