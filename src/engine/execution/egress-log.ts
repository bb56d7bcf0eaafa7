import type { Visit } from '../../credentials/app-messages.ts';
import { addressesIn } from '../tool-sessions/page-readers.ts';
import type { Toolkit } from '../toolkit/toolkit.ts';

declare module '../../base/parts.ts' {
  interface AllParts {
    logEgress: EgressLog;
  }
}

/** Tells the owner of a tool session where its tools went. It may throw only for an address that is yet to be handed over. */
type EgressLog = (ownerId: string, visit: Visit) => void;

type OnVisit = (visit: Visit) => void;

/**
 * Tollgate makes the requests of composio_search itself, so this returns what to tell of each.
 * Any other page reader fetches from its own servers, so the addresses in `args` are logged at once.
 */
export function logVisits(log: OnVisit, { slug }: Toolkit, args: unknown): OnVisit | undefined {
  if (slug === 'composio_search') return log;
  for (const url of addressesIn(args)) log({ method: 'GET', url });
  return undefined;
}
