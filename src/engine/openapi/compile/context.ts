import type { JsonObject } from '../../../base/json.ts';
import type { About } from '../compiled.ts';
import type { Definitions } from './definitions.ts';

/** What compiling one operation needs. A place has the form "header:x-api-key". */
export interface OperationContext {
  document: JsonObject;
  definitions: Definitions;
  about: About;
  /** The places that the toolkit fills itself. */
  filled: Set<string>;
  /** The places where the description says that a key can go. None becomes an argument. */
  keyPlaces: Set<string>;
  /** What was guessed or left out. They are reported if the operation becomes a tool. */
  notes: Set<string>;
}
