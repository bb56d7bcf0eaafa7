import type { Temporal } from 'temporal-polyfill';
import { z } from 'zod';
import { invalidArguments } from '../builder/fields.ts';
import type { GoogleClient } from '../shared/google-client.ts';
import { zoneOf } from './api.ts';

export type Moment = Temporal.ZonedDateTime;

const MAX_TIME_LENGTH = 100;

const isoDate = z.iso.date();
const isoTime = z.iso.datetime({ offset: true, local: true });

export async function temporal(): Promise<typeof Temporal> {
  return (await import('temporal-polyfill')).Temporal;
}

export const isDate = (text: string): boolean => isoDate.safeParse(text).success;
const hasOffset = (text: string): boolean => /T.*[Z+-]/.test(text);

/** Brings the forms that Composio takes, and those that people type, to ISO 8601. */
function normalize(text: string): string {
  return text
    .trim()
    .toUpperCase()
    .replace(/^(\d{4}),(\d\d),(\d\d),(\d\d),(\d\d),(\d\d)$/, '$1-$2-$3T$4:$5:$6')
    .replace(/^(.{10}) /, '$1T')
    .replace(/(T\d\d:\d\d)(?!:)/, '$1:00')
    .replace(/(T.*[+-]\d\d)(\d\d)$/, '$1:$2');
}

export const dateOrTime = z
  .string()
  .max(MAX_TIME_LENGTH)
  .transform(normalize)
  .refine(
    (text) => isDate(text) || isoTime.safeParse(text).success,
    'must be a date such as "2026-03-14", or a time such as "2026-03-14T09:30:00", with or without an offset.',
  );

function isZone(name: string): boolean {
  try {
    // Intl also accepts abbreviations such as "EST", which would be an hour wrong all summer.
    return /^(UTC|GMT)$|\//i.test(name) && Boolean(new Intl.DateTimeFormat('en', { timeZone: name }));
  } catch {
    return false;
  }
}

export const zoneName = z
  .string()
  .refine(isZone, 'must be an IANA time zone, such as "America/New_York" or "UTC".');
export const zone = zoneName
  .optional()
  .describe("For times with no offset, such as Europe/Paris. Default: the calendar's.");

export const rangeStart = dateOrTime
  .optional()
  .describe('Only events that end after this ISO 8601 date or time.');
export const rangeEnd = dateOrTime
  .optional()
  .describe('Only events that start before this time, or by the end of this date.');

/** A time with an offset keeps its instant. One without is read on the clocks of `zone`, and a date is its midnight. */
export async function momentOf(text: string, zone: string): Promise<Moment> {
  const { Instant, PlainDateTime } = await temporal();
  return hasOffset(text)
    ? Instant.from(text).toZonedDateTimeISO(zone)
    : PlainDateTime.from(text).toZonedDateTime(zone);
}

/** Like `momentOf`, but refuses to guess at a time that a change of the clocks skips or repeats. */
export async function exactMomentOf(text: string, zone: string): Promise<Moment> {
  if (hasOffset(text)) return momentOf(text, zone);
  const wall = (await temporal()).PlainDateTime.from(text);
  const earlier = wall.toZonedDateTime(zone, { disambiguation: 'earlier' });
  const later = wall.toZonedDateTime(zone, { disambiguation: 'later' });
  if (earlier.equals(later)) return earlier;
  const problem = earlier.toPlainDateTime().equals(wall) ? 'happens twice' : 'does not exist';
  throw invalidArguments(
    `${text} ${problem} in ${zone}, where the clocks change then. Give ${rfc3339(earlier)} or ${rfc3339(later)}.`,
  );
}

export function rfc3339(moment: Moment): string {
  return moment.toString({ timeZoneName: 'never', smallestUnit: 'second' });
}

/** The end of a range. For a date, that is the end of the day. */
export async function endOf(text: string, zone: string): Promise<Moment> {
  const moment = await momentOf(text, zone);
  return isDate(text) ? moment.add({ days: 1 }).startOfDay() : moment;
}

interface Range {
  timeMin?: string | undefined;
  timeMax?: string | undefined;
  updatedMin?: string | undefined;
}

/** Gives each bound the offset that Google requires. The calendar's zone is fetched only if a bound has no offset. */
export async function withOffsets(
  range: Range,
  zone: string | undefined,
  calendar: GoogleClient,
): Promise<Range> {
  const { timeMin, timeMax, updatedMin } = range;
  if ([timeMin, timeMax, updatedMin].every((text) => !text || hasOffset(text)))
    return { timeMin, timeMax, updatedMin };
  const local = zone ?? (await zoneOf(calendar));
  return {
    timeMin: timeMin && rfc3339(await momentOf(timeMin, local)),
    timeMax: timeMax && rfc3339(await endOf(timeMax, local)),
    updatedMin: updatedMin && rfc3339(await momentOf(updatedMin, local)),
  };
}
