export interface Clock {
  /** Milliseconds since the Unix epoch. */
  now(): number;
  /**
   * Whole milliseconds since some moment in this process, for measuring how long things take. Unlike `now`, it does
   * not jump when the time is set, or when a machine wakes from sleep.
   */
  elapsed(): number;
}

/** One moment, by a clock's `now` and by its `elapsed`. */
export interface Moment {
  time: number;
  elapsed: number;
}

export const systemClock: Clock = { now: () => Date.now(), elapsed: () => Math.round(performance.now()) };

export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

export function isoTime(time: number): string;
export function isoTime(time: number | null): string | null;
export function isoTime(time: number | null): string | null {
  return time === null ? null : new Date(time).toISOString();
}

/** In UTC. */
export function startOfDay(time: number): number {
  return time - (time % DAY);
}

export function daysAgo(clock: Clock, days: number): number {
  return clock.now() - Math.round(days * DAY);
}
