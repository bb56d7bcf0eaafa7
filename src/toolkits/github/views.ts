import { nested, type View, view } from '../shared/views.ts';

export function pageView(key: string, item: View): View {
  return view(['next_page'], { [key]: nested(item) });
}

export const loginOnly = nested(view(['login']));
export const nameOnly = nested(view(['name']));
export const milestoneInBrief = nested(view(['number', 'title']));
