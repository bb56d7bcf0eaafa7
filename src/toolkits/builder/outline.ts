import { z } from 'zod';
import { isJsonObject } from '../../base/json.ts';
import type { View } from './views.ts';

type Leaf = StringConstructor | NumberConstructor | BooleanConstructor | ObjectConstructor | ArrayConstructor;
type Part = Leaf | Outline | Part[];

/**
 * The fields of a result, such as `{ total: Number, cards: [{ id: String, labels: Object }] }`. `Object` and
 * `Array` keep all that they hold. Any field may be null or missing, since that is the app's to decide.
 */
export interface Outline {
  [field: string]: Part;
}

/** For a reply with no body. */
export const DONE: Outline = { success: Boolean };

export function schemaOf(outline: Outline): z.ZodObject {
  const fields = Object.entries(outline).map(([name, part]) => [name, schemaOfPart(part).nullish()]);
  return z.looseObject(Object.fromEntries(fields));
}

function schemaOfPart(part: Part | undefined): z.ZodType {
  if (part === String) return z.string();
  if (part === Number) return z.number();
  if (part === Boolean) return z.boolean();
  if (part === Object) return z.looseObject({});
  if (part === Array) return z.array(z.unknown());
  return Array.isArray(part) ? z.array(schemaOfPart(part[0])) : schemaOf(part as Outline);
}

/** Keeps the outlined fields, at every depth. For a tree, the outline may hold itself through a getter. */
export function only(outline: Outline): View {
  return (data) =>
    Object.fromEntries(
      Object.entries(outline).flatMap(([name, part]) =>
        name in data ? [[name, keep(part, data[name])]] : [],
      ),
    );
}

function keep(part: Part | undefined, value: unknown): unknown {
  if (typeof part === 'function') return value;
  const inner = Array.isArray(part) ? part[0] : part;
  if (Array.isArray(value)) return value.map((item) => keep(inner, item));
  return isJsonObject(value) && isJsonObject(inner) ? only(inner as Outline)(value) : value;
}
