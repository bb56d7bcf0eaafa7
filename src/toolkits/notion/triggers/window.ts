// Notion rounds its times down to the minute, so a time alone cannot say what is new. Each poll looks a little way
// back, and remembers what it has seen there.
import { MINUTE, SECOND } from '../../../base/clock.ts';

/** Also covers a clock that differs from Notion's, and the delay of its search index. */
const OVERLAP_MS = 10 * MINUTE;

/** An edit is reported once its minute is over, and a little later for a clock that differs from Notion's. */
export const SETTLED_MS = MINUTE + 10 * SECOND;

export interface MinuteWindow {
  /** In milliseconds, on a whole minute. */
  since: number;
  /** The keys of what was found since then. */
  seen: string[];
}

export function windowStart(now: number, previous = 0): number {
  return Math.max(previous, Math.floor((now - OVERLAP_MS) / MINUTE) * MINUTE);
}
