import type { TollgateError } from '../../base/errors.ts';

declare module '../../base/parts.ts' {
  interface AllParts {
    meter: Meter;
  }
}

export interface Admission {
  /** How many of the tools, from the first on, were counted and may be sent. */
  admitted: number;
  /** Why the others may not. */
  refusal: TollgateError | undefined;
  /** Call once the admitted tools have finished, however they ended. It never throws: their results must go back. */
  finish(): Promise<void>;
}

/** Counts tools for the owner of a tool session. The count is stored when `admit` returns; if it throws, nothing is sent. */
export interface Meter {
  admit(ownerId: string, toolSlugs: string[]): Promise<Admission>;
  /** Takes tools off the count again. Call it before their admission's `finish`. It never throws. */
  takeBack(ownerId: string, toolSlugs: string[]): Promise<void>;
}
