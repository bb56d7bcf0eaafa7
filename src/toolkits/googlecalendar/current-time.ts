import { z } from 'zod';
import { MINUTE } from '../../base/clock.ts';
import type { Tool } from '../../engine/toolkit/tool.ts';
import { calendarOf, defineTool, READ_EVENTS, zoneOf } from './api.ts';
import { momentOf, rfc3339, zoneName } from './times.ts';

const WEEKDAYS = ['Monday', 'Tuesday', 'Wednesday', 'Thursday', 'Friday', 'Saturday', 'Sunday'];

function offsetOf(hours: number): string {
  return (
    (hours < 0 ? '-' : '+') + new Date(Math.round(Math.abs(hours) * 60) * MINUTE).toISOString().slice(11, 16)
  );
}

export const currentTime: Tool = defineTool({
  slug: 'GOOGLECALENDAR_GET_CURRENT_DATE_TIME',
  description:
    "Get the current date, time and weekday in the calendar's time zone or another, to work out relative dates.",
  keywords: 'now clock what day is it',
  examples: "what time is it; what is today's date; what day is it; current time in a time zone",
  tags: ['readOnlyHint', 'openWorldHint'],
  scopes: [READ_EVENTS],
  input: () => ({
    timezone: z
      .union([zoneName, z.number().min(-12).max(14).transform(offsetOf)])
      .optional()
      .describe("An IANA name, or hours from UTC. Default: the calendar's."),
  }),
  output: () => z.object({ current_datetime: z.string(), timezone: z.string(), weekday: z.string() }),
  async run(args, app) {
    const timezone = args.timezone ?? (await zoneOf(calendarOf(app, 'primary')));
    const now = await momentOf(new Date().toISOString(), timezone);
    return { current_datetime: rfc3339(now), timezone, weekday: WEEKDAYS[now.dayOfWeek - 1] };
  },
});
