import { DAY, MINUTE } from '../../base/clock.ts';
import type { TollgateError } from '../../base/errors.ts';
import { invalidArguments } from '../builder/fields.ts';
import type { GoogleClient } from '../shared/google-client.ts';
import { type CalendarEvent, type EventTime, timeIn, zoneOf } from './api.ts';
import { exactMomentOf, isDate, rfc3339 } from './times.ts';

const USUAL_LENGTH_MS = 30 * MINUTE;

export interface Timing {
  start?: string | undefined;
  end?: string | undefined;
  minutes?: number | undefined;
  zone?: string | undefined;
}

type Schedule = { start: EventTime; end: EventTime };

/** An event's start and end, if `timing` changes them. What it leaves out comes from the event as it was `before`. */
export async function schedule(
  calendar: GoogleClient,
  timing: Timing,
  before?: CalendarEvent,
): Promise<Schedule | undefined> {
  const start = timing.start ?? timeIn(before?.start);
  if (!start || Object.values(timing).every((value) => value === undefined)) return undefined;
  if (timing.end && isDate(timing.end) !== isDate(start)) {
    throw invalidArguments(
      'The start and the end must both be times, or both be dates for an all-day event.',
    );
  }

  const oldStart = timeIn(before?.start);
  const isSameKind = oldStart !== undefined && isDate(oldStart) === isDate(start);
  const oldLength = isSameKind ? Date.parse(timeIn(before?.end) ?? '') - Date.parse(oldStart) : undefined;
  const length = timing.minutes === undefined ? oldLength : timing.minutes * MINUTE;
  const times = isDate(start)
    ? allDay(start, timing.end, length)
    : await timed(
        start,
        timing.end,
        length,
        timing.zone ?? before?.start?.timeZone ?? (await zoneOf(calendar)),
      );
  if (!before || isSameKind) return times;

  // Google merges a patch into the event, so switching between all-day and timed must clear the old fields.
  const cleared = isDate(start) ? { dateTime: null, timeZone: null } : { date: null };
  return { start: { ...times.start, ...cleared }, end: { ...times.end, ...cleared } };
}

/** Google's end date is the day after the last. */
function allDay(start: string, end: string | undefined, length = DAY): Schedule {
  if (end && end < start) throw endsTooEarly();
  const days = Math.max(1, Math.ceil((end ? Date.parse(end) - Date.parse(start) : length) / DAY));
  const after = new Date(Date.parse(start) + days * DAY).toISOString().slice(0, 10);
  return { start: { date: start }, end: { date: after } };
}

/** Sends the time zone as well as the offset, so that a repeating event keeps its hour when the clocks change. */
async function timed(
  start: string,
  end: string | undefined,
  length: number | undefined,
  timeZone: string,
): Promise<Schedule> {
  const first = await exactMomentOf(start, timeZone);
  const last = end
    ? await exactMomentOf(end, timeZone)
    : first.add({ milliseconds: Math.round(length ?? USUAL_LENGTH_MS) });
  if (last.epochMilliseconds < first.epochMilliseconds) throw endsTooEarly();
  return { start: { dateTime: rfc3339(first), timeZone }, end: { dateTime: rfc3339(last), timeZone } };
}

function endsTooEarly(): TollgateError {
  return invalidArguments('The event would end before it starts. Check the two times and their zones.');
}
