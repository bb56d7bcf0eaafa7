import { nested, view } from '../builder/views.ts';

export const loginOnly = nested(view(['login']));
export const nameOnly = nested(view(['name']));
export const fullNameOnly = nested(view(['full_name']));
export const shaOnly = nested(view(['sha']));
export const milestoneInBrief = nested(view(['number', 'title']));

/** Keeps a long text as it is. A view puts it after the plain fields, which then survive if a result is cut. */
export function whole(value: unknown): unknown {
  return value;
}
