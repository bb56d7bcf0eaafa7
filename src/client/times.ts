import { DAY, HOUR, MINUTE } from '../base/clock.ts';

const UNITS: Record<string, number> = { m: MINUTE, h: HOUR, d: DAY, w: 7 * DAY };
const DAYS_BACK = new Map([
  ['today', 0],
  ['yesterday', 1],
]);
const DATE = /^(\d{4}-\d\d-\d\d)([t ]\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:z|[+-]\d\d:\d\d)?)?$/;

/**
 * Reads "today", "yesterday", "2h" (ago), a date, or a date with a time, in the local time zone. A day counts whole,
 * so as `until` it gives the start of the next. Undefined if the text is none of these.
 */
export function timeOf(typed: string, as: 'since' | 'until', now = Date.now()): string | undefined {
  const text = typed.trim().toLowerCase();
  const [, amount, unit = ''] = /^(\d{1,4}) ?([mhdw])$/.exec(text) ?? [];
  if (amount) return new Date(now - Number(amount) * (UNITS[unit] ?? 0)).toISOString();

  const [, date, time] = DATE.exec(text) ?? [];
  // JavaScript would read February 30 as a day in March.
  const isDate = date && new Date(date).toJSON()?.startsWith(date);
  if (isDate && time) return new Date(`${date}T${time.slice(1).toUpperCase()}`).toJSON() ?? undefined;
  if (!isDate && !DAYS_BACK.has(text)) return undefined;

  const day = new Date(isDate ? `${date}T00:00` : now);
  day.setDate(day.getDate() - (DAYS_BACK.get(text) ?? 0) + (as === 'until' ? 1 : 0));
  return new Date(day.setHours(0, 0, 0, 0)).toISOString();
}
