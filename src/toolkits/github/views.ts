import type { ToolData } from '../../engine/catalog/toolkit.ts';
import { isObject } from './replies.ts';

const EXCERPT_LENGTH = 200;

/** Cuts one of GitHub's objects down to what an agent can use. */
type View = (data: ToolData) => ToolData;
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
  const apply: FieldView = (value) => (isObject(value) ? inner(value) : value);
  return (value) => (Array.isArray(value) ? value.map(apply) : apply(value));
}

export function pageView(key: string, item: View): View {
  return view(['next_page'], { [key]: nested(item) });
}

/** The start of a long text, marked so that nobody writes it back as the whole. */
export function excerpt(value: unknown): unknown {
  if (typeof value !== 'string' || value.length <= EXCERPT_LENGTH) return value;
  return `${value.slice(0, EXCERPT_LENGTH).toWellFormed()}… [${value.length - EXCERPT_LENGTH} more characters]`;
}

export const loginOnly = nested(view(['login']));
export const nameOnly = nested(view(['name']));
export const milestoneInBrief = nested(view(['number', 'title']));
