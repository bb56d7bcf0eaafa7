import type { DailyUsage } from '../platform/billing/daily-usage.ts';

/** Each day's calls by address, and then those that were made for nobody, so that they add up to the total. */
export function callsOfPeople({
  data,
  people,
}: DailyUsage): { day: string; person: string; tool_calls: number }[] {
  const rest = new Map<string, number>();
  for (const { day, tool_calls } of data) rest.set(day, (rest.get(day) ?? 0) + tool_calls);
  for (const { day, tool_calls } of people) rest.set(day, (rest.get(day) ?? 0) - tool_calls);
  return [
    ...people.map(({ day, person_id, person_email, tool_calls }) => ({
      day,
      person: person_email ?? person_id,
      tool_calls,
    })),
    ...Array.from(rest, ([day, tool_calls]) => ({ day, person: '(no person)', tool_calls })),
  ].filter(({ tool_calls }) => tool_calls > 0);
}
