import { MINUTE } from '../../base/clock.ts';
import { type AppRequest, pathOf } from '../../engine/toolkit/app.ts';
import type { Pace } from '../../engine/toolkit/pace.ts';

const SEND_UNITS = 100;

/** Google's published units for each method. The first match counts, and any other method takes at most 5. */
const UNITS: [RegExp, number][] = [
  [/^POST (messages|drafts)\/send$/, SEND_UNITS],
  [/^(POST|PUT|PATCH) settings\/(sendAs|pop|delegates|forwardingAddresses)/, 100],
  [/^POST messages\/batch/, 50],
  [/^GET threads\//, 40],
  [/^POST messages(\/import)?$/, 25],
  [/^GET (messages|drafts)\/|\/trash$|^DELETE threads/, 20],
  [/^PUT drafts/, 15],
  [/^\w+ threads|^(POST|DELETE) drafts|^DELETE messages/, 10],
  [/^GET (labels|profile|settings)/, 1],
];

/** The quota that each user gets in a Google Cloud project created since May 2026. */
export const pace: Pace = {
  units: 6000,
  perMs: MINUTE,
  atOnce: 5,
  unitsToStart: SEND_UNITS,
  countsReads: true,
  costOf(request) {
    const route = routeOf(request);
    return route === undefined ? 0 : (UNITS.find(([methods]) => methods.test(route))?.[1] ?? 5);
  },
};

/** Such as `POST messages/send`. Undefined for a request that is not to a mailbox, such as one for contacts. */
export function routeOf(request: AppRequest): string | undefined {
  const below = /\/gmail\/v1\/users\/[^/]+\/(.*)/.exec(pathOf(request))?.[1];
  return below && `${request.method} ${below}`;
}
