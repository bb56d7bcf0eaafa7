import { z } from 'zod';
import { defineTool, type Tool } from '../../engine/toolkit/tool.ts';
import { withResponseData } from '../shared/google-client.ts';
import { nested, view } from '../shared/views.ts';
import { calendarId, calendarOf, READ_LIST, sendUpdates, WRITE_EVENTS } from './api.ts';
import { primaryCalendar } from './calendars.ts';
import { basicFields, detailsOf, furtherFields, hasEmail, startTime, timingOf } from './event-fields.ts';
import { schedule } from './schedule.ts';
import { eventSchema, eventView, oneEvent } from './views.ts';

const createEvent = defineTool({
  slug: 'GOOGLECALENDAR_CREATE_EVENT',
  description:
    'Create a calendar event or schedule a meeting, and invite guests. It lasts 30 minutes unless given an end or a duration, and can repeat or last all day.',
  keywords:
    'book add put set up arrange new appointment call invitation block time reminder recurring weekly video meet tomorrow',
  tags: ['createHint', 'openWorldHint'],
  scopes: [WRITE_EVENTS, READ_LIST],
  input: () =>
    z.strictObject({
      start_datetime: startTime,
      ...basicFields,
      ...furtherFields,
      exclude_organizer: z.boolean().default(false).describe('Leave the account itself off the guest list.'),
    }),
  async run(args, app) {
    const calendar = calendarOf(app, args.calendar_id);
    const body = { ...detailsOf(args), ...(await schedule(calendar, timingOf(args))) };
    if (body.attendees?.length && !args.exclude_organizer) {
      // Google does not count the organizer as a guest unless told to.
      const { id: email } = await primaryCalendar(app);
      if (email.includes('@') && !body.attendees.some(hasEmail(email))) {
        body.attendees.push({ email, responseStatus: 'accepted' });
      }
    }
    const query = { sendUpdates: args.send_updates, conferenceDataVersion: 1 };
    return withResponseData(await calendar('POST', '/events', { query, body }));
  },
  ...oneEvent,
});

const quickAdd = defineTool({
  slug: 'GOOGLECALENDAR_QUICK_ADD',
  description:
    'Add an event from one line of natural language, which Google interprets. Check the time in the result.',
  keywords: 'plain text sentence phrase quickly',
  tags: ['createHint', 'openWorldHint'],
  scopes: [WRITE_EVENTS],
  input: () =>
    z.strictObject({
      text: z.string().min(1).describe('As "Dentist on Friday 3pm-4pm".'),
      send_updates: sendUpdates,
      calendar_id: calendarId,
    }),
  output: () => z.object({ event: eventSchema() }),
  run: async ({ calendar_id, text, send_updates }, app) => ({
    event: await calendarOf(app, calendar_id)('POST', '/events/quickAdd', {
      query: { text, sendUpdates: send_updates },
    }),
  }),
  forAgent: view([], { event: nested(eventView) }),
});

export const creatingTools: Tool[] = [createEvent, quickAdd];
