import { lazily } from '../../engine/toolkit/schema.ts';
import type { ToolData } from '../../engine/toolkit/tool.ts';
import { optional, pageSize, text } from '../builder/fields.ts';
import { at, parameterOf } from '../builder/replies.ts';

export const paging = lazily(() =>
  optional({ limit: pageSize(250), cursor: text("The last result's next_cursor.") }),
);

export function withNextCursor(data: ToolData): ToolData {
  return { ...data, next_cursor: parameterOf(at(data, '_links', 'next'), 'cursor') };
}
