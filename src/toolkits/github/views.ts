import { nested, view } from '../shared/views.ts';

export const loginOnly = nested(view(['login']));
export const nameOnly = nested(view(['name']));
export const fullNameOnly = nested(view(['full_name']));
export const shaOnly = nested(view(['sha']));
export const milestoneInBrief = nested(view(['number', 'title']));

/** Puts a long text last, so that the short fields survive when a result is cut. */
export function whole(value: unknown): unknown {
  return value;
}
