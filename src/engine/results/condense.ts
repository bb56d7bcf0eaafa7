import { fit, fitsIn } from '../../base/fit.ts';
import { copyJson, isContainer, isNumber } from '../../base/json.ts';
import { keysOf } from '../../base/large-json/assembly.ts';
import type { ToolData } from '../toolkit/tool.ts';
import { type ResultParts, storeResult } from './results.ts';

/** Far more than a description has room for. */
const MAX_DESCRIBED_KEYS = 2000;

/** What is kept in memory of a result that was too large for an agent. */
export interface Condensed {
  /** Cut to the budget. */
  data: ToolData;
  structure: unknown;
  /** The id of the stored whole result. Undefined if storing it failed. */
  id: string | undefined;
}

/** Undefined if the result fits in `budget`. */
export async function condense(
  parts: ResultParts,
  toolSessionId: string,
  whole: ToolData,
  budget: number,
): Promise<Condensed | undefined> {
  if (fitsIn(whole, budget)) return undefined;
  // A slice of a text would keep all of it in memory.
  const data = copyJson(fit(whole, budget)) as ToolData;
  return { data, structure: structureOf(whole), id: await storeResult(parts, toolSessionId, whole) };
}

/** Types in place of values. A list is described by its length and its first item. */
export function structureOf(data: unknown): unknown {
  let left = MAX_DESCRIBED_KEYS;
  function describe(value: unknown): unknown {
    if (Array.isArray(value)) return [`${value.length} items`, ...value.slice(0, 1).map(describe)];
    if (value === null) return 'null';
    if (!isContainer(value)) return isNumber(value) ? 'number' : typeof value;
    const keys = keysOf(value);
    const shown = keys.slice(0, left);
    left -= shown.length;
    const fields = Object.fromEntries(shown.map((key) => [key, describe(value[key])]));
    return shown.length < keys.length
      ? { ...fields, '[cut]': `${keys.length - shown.length} more fields` }
      : fields;
  }
  return describe(data);
}
