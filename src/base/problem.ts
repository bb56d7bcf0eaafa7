import { z } from 'zod';
import { isoTime } from './clock.ts';
import { readJson } from './json.ts';
import { timestamp } from './wire.ts';

/** An error of background work. No caller waits for that work, so the error is stored to be shown later. */
export const problemSchema = z
  .object({ code: z.string(), message: z.string(), at: timestamp })
  .meta({ id: 'Problem' });

export type Problem = z.infer<typeof problemSchema>;

export function storedProblem({ code, message }: Omit<Problem, 'at'>, now: number): string {
  return JSON.stringify({ code, message, at: isoTime(now) } satisfies Problem);
}

export function problemIn(stored: string | null | undefined): Problem | null {
  return stored ? readJson(stored) : null;
}

/** How long to wait after this many failures in a row. */
export function backoffMs(failures: number, firstMs: number, longestMs: number): number {
  return Math.min(firstMs * 2 ** (failures - 1), longestMs);
}
