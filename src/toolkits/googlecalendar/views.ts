import { z } from 'zod';
import { pageOf } from '../shared/google-client.ts';
import { excerpt, nested, view } from '../shared/views.ts';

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
];

const people = {
  organizer: nested(view(['email', 'self'])),
  attendees: nested(view(['email', 'displayName', 'responseStatus', 'optional', 'self'])),
};

export const eventView = view(
  [...FIELDS, 'description', 'eventType', 'transparency', 'visibility', 'htmlLink'],
  {
    ...people,
    conferenceData: nested(view([], { entryPoints: nested(view(['uri', 'pin'])) })),
    attachments: nested(view(['title', 'fileUrl'])),
  },
);

export const listedEventView = view(FIELDS, { ...people, description: excerpt });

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
export const eventPage = { output: () => pageOf('items', eventSchema()), forAgent: eventPageView };
