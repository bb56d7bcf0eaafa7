import { z } from 'zod';
import { excerpt, nested, type View, view } from '../builder/views.ts';
import { listSchemaOf } from '../shared/google-client.ts';

const FIELDS = [
  'id',
  'status',
  'summary',
  'start',
  'end',
  'location',
  'recurrence',
  'recurringEventId',
  'hangoutLink',
  'attendeesOmitted',
  'workingLocationProperties',
  'outOfOfficeProperties',
];

const details = {
  organizer: nested(view(['email', 'self'])),
  attendees: nested(
    view(['email', 'displayName', 'responseStatus', 'comment', 'additionalGuests', 'optional', 'self']),
  ),
  attachments: nested(view(['title', 'fileUrl'])),
};

const conference = nested(
  view(['notes'], {
    entryPoints: nested(view(['uri', 'pin', 'meetingCode', 'accessCode', 'passcode', 'password'])),
  }),
);

export const eventView = view(
  [...FIELDS, 'description', 'eventType', 'transparency', 'visibility', 'htmlLink', 'source'],
  {
    ...details,
    conferenceData: conference,
  },
);

const eventInBrief = view(FIELDS, { ...details, conferenceData: conference, description: excerpt });

/** `hangoutLink` is enough for a Meet call. A call on another service, such as Zoom, is only in `conferenceData`. */
export const listedEventView: View = ({ conferenceData, ...event }) =>
  eventInBrief(conferenceData && !event.hangoutLink ? { ...event, conferenceData } : event);

const eventPageView = view(['nextPageToken', 'nextSyncToken', 'timeZone'], {
  items: nested(listedEventView),
});

export function eventSchema(): z.ZodObject {
  const text = z.string().optional();
  const time = z.looseObject({
    dateTime: text,
    timeZone: text,
    date: text.describe('For an all-day event.'),
  });
  return z.looseObject({
    id: z.string(),
    status: text,
    summary: text,
    start: time.optional(),
    end: time.optional(),
    attendees: z.array(z.looseObject({ email: text, responseStatus: text })).optional(),
    hangoutLink: text,
    htmlLink: text,
  });
}

export const oneEvent = { output: eventSchema, forAgent: eventView };
export const eventPage = { output: () => listSchemaOf('items', eventSchema()), forAgent: eventPageView };
