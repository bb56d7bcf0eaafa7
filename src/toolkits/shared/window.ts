import { MINUTE } from '../../base/clock.ts';
import type { Poll, TriggerEvent } from '../../engine/toolkit/trigger.ts';

/** An app's lists may show an event late, and after a newer one. Each poll reads this far back again. */
const OVERLAP_MS = 5 * MINUTE;

/** Where a poll starts to read, and the events since then that were already reported. Times are by the app's clock. */
export interface Window {
  since: number;
  seen: Record<string, number>;
}

export interface DatedEvent extends TriggerEvent {
  at: number;
}

/** A trigger starts by polling this window and discarding the events, so that it reports only later ones. */
export function windowAround(time: number): Window {
  return { since: Math.max(0, time - OVERLAP_MS), seen: {} };
}

/**
 * Picks the events not yet reported, and moves the window on. `found` is every event since the window's start. `times`
 * are those of all the items that were read, including items that gave no event.
 */
export function advanceWindow(window: Window, found: DatedEvent[], times: number[]): Poll<Window> {
  const seen = new Map(Object.entries(window.seen));
  const events: TriggerEvent[] = [];
  for (const event of found.toSorted((a, b) => a.at - b.at)) {
    const { key, at } = event;
    if (at < window.since || seen.has(key)) continue;
    seen.set(key, at);
    events.push(event);
  }
  const since = times.reduce((latest, time) => Math.max(latest, time - OVERLAP_MS), window.since);
  return { events, cursor: { since, seen: Object.fromEntries([...seen].filter(([, at]) => at >= since)) } };
}
