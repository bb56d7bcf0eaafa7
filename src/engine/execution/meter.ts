import type { Count, Quota } from '../calls/record.ts';
import type { NewCall } from '../calls/statements.ts';
import type { Endpoint } from '../tool-sessions/endpoint.ts';

declare module '../../base/parts.ts' {
  interface AllParts {
    meter: Meter;
    dailyQuotaOf(workspaceId: string, endpoint: Endpoint): DailyQuota;
  }
}

/** Past this, unsent tools stay counted. Otherwise no cap would end a loop of them, and it would fill the disk. */
export const MAX_TAKEN_BACK = 10_000;

export interface Admission extends Count {
  /** Call once the admitted tools have finished, however they ended. It never throws: their results must go back. */
  finish(): Promise<void>;
}

/**
 * Counts tools for the owner of a tool session, and puts those that it admits on record in the same transaction. Both
 * are stored when `admit` returns; if it throws, nothing is sent.
 */
export interface Meter {
  admit(ownerId: string, calls: NewCall[]): Promise<Admission>;
  /** Takes tools off the count again. Call it before their admission's `finish`. It never throws. */
  takeBack(ownerId: string, toolSlugs: string[]): Promise<void>;
}

/** The daily cap at an environment's endpoint, for one batch. */
export interface DailyQuota extends Quota {
  /** Takes calls off the day that they were counted on. It never throws. */
  takeBack(count: number): Promise<void>;
}
