import { isContainer, isJsonObject, isNumber } from '../../base/json.ts';
import type { ToolData } from '../../engine/toolkit/tool.ts';

const EXCERPT_LENGTH = 200;

/** Cuts one of an app's objects down to what an agent can use. */
export type View = (data: ToolData) => ToolData;
type FieldView = (value: unknown) => unknown;

/** Keeps the `plain` fields as they are and passes the `shaped` ones through their own view. */
export function view(plain: string[], shaped: Record<string, FieldView> = {}): View {
  return (data) =>
    Object.fromEntries(
      [...plain, ...Object.keys(shaped)]
        .filter((name) => name in data)
        .map((name) => [name, shaped[name] ? shaped[name](data[name]) : data[name]]),
    );
}

/** Applies a view to a field that holds an object, a list of them, or null. */
export function nested(inner: View): FieldView {
  const apply: FieldView = (value) => (isJsonObject(value) ? inner(value) : value);
  return (value) => (Array.isArray(value) ? value.map(apply) : apply(value));
}

/** The start of a long text, marked so that nobody writes it back as the whole. */
export function excerpt(value: unknown): unknown {
  if (typeof value !== 'string' || value.length <= EXCERPT_LENGTH) return value;
  return `${value.slice(0, EXCERPT_LENGTH).toWellFormed()}… [${value.length - EXCERPT_LENGTH} more characters]`;
}

/** Every text and number in a value of a kind that has no view, but for the fields that are `noise`. */
export function saidIn(value: unknown, noise?: RegExp): string[] {
  if (typeof value === 'string' || isNumber(value)) return value === '' ? [] : [String(value)];
  if (!isContainer(value)) return [];
  return Object.entries(value).flatMap(([name, inner]) => (noise?.test(name) ? [] : saidIn(inner, noise)));
}
