import type { JsonSchema } from '../../toolkit/schema.ts';
import type { Schema } from '../compiled.ts';
import { type Detail, type Expansion, expand, type Purpose } from './expand.ts';

const MAX_DEPTH = 6;

const deepening = (descriptionLength: number, from: number): Detail[] =>
  Array.from({ length: MAX_DEPTH + 1 - from }, (_, level) => ({
    depth: from + level,
    descriptionLength,
    hasKeywords: true,
  }));

const BARE: Detail = { depth: 0, descriptionLength: 0, hasKeywords: false };

/** The levels of detail, from least to most. */
const STEPS: Record<Purpose, Detail[]> = {
  shown: [
    BARE,
    { depth: 0, descriptionLength: 100, hasKeywords: true },
    { depth: 1, descriptionLength: 100, hasKeywords: true },
    ...deepening(400, 1),
  ],
  checked: [BARE, ...deepening(0, 0)],
  result: [BARE, { depth: 0, descriptionLength: 100, hasKeywords: true }, ...deepening(100, 1).slice(0, 3)],
};

/** Writes schemas out in at most `budget` characters in all. They gain detail in turns, each while it still fits. */
export function fitSchemas(
  schemas: Schema[],
  definitions: Schema[],
  purpose: Purpose,
  budget: number,
): JsonSchema[] {
  const fitted = schemas.map((schema) => ({ schema, json: {} as JsonSchema, size: 2, isDone: false }));
  const steps = STEPS[purpose];
  let left = budget - 2 * schemas.length;
  for (const detail of steps) {
    for (const each of fitted.filter(({ isDone }) => !isDone)) {
      const room = left + each.size;
      const within = (wanted: Detail): Expansion | undefined =>
        expand(each.schema, definitions, purpose, wanted, room);
      const whole = within(detail);
      // If a long list of choices does not fit, drop the list and keep the description.
      const expansion = whole ?? (detail.depth === 0 ? within({ ...detail, hasKeywords: false }) : undefined);
      each.isDone = !whole;
      if (!expansion) continue;
      const isFullest = detail.hasKeywords && detail.descriptionLength === steps.at(-1)?.descriptionLength;
      each.isDone ||= isFullest && expansion.isWhole;
      [each.json, each.size] = [expansion.json, expansion.size];
      left = room - expansion.size;
    }
  }
  return fitted.map(({ json }) => json);
}
