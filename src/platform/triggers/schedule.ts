import { Cron } from 'croner';
import { invalidField } from '../../base/errors.ts';
import type { JsonSchema } from '../../engine/toolkit/schema.ts';

const MODE = '5-part';

/** What a prompt may name when a schedule starts the run. */
export const TICK_SCHEMA: JsonSchema = { properties: { scheduled_at: { type: 'string' } } };

/** The first after `now`, in milliseconds. Null if there is none. */
export function nextTick(cron: string, timezone: string, now: number): number | null {
  return new Cron(cron, { timezone, mode: MODE }).nextRun(new Date(now))?.getTime() ?? null;
}

export function checkSchedule(cron: string, timezone: string, now: number): void {
  try {
    new Intl.DateTimeFormat('en', { timeZone: timezone });
  } catch {
    throw invalidField('timezone', 'must be the name of a time zone, such as "Europe/Berlin" or "UTC".');
  }
  // The library would take text with a colon for a single date.
  if (cron.includes(':') || !Cron.validate(cron, { mode: MODE }).valid) {
    throw invalidField(
      'cron',
      'must be five fields: minute (0-59), hour (0-23), day of the month, month and day of the week, as in "0 9 * * MON-FRI".',
    );
  }
  if (nextTick(cron, timezone, now) === null) throw invalidField('cron', 'names a day that never comes.');
}
