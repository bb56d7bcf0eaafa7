import { z } from 'zod';
import type { ToolData } from '../../../engine/toolkit/tool.ts';
import { flag, text } from '../fields.ts';
import { isLinkable } from './rich-text.ts';

export interface Style {
  annotations?: ToolData;
  url?: string;
}

/** How Composio styles a whole text. */
export const styleArguments = z.strictObject({
  link: text.refine(isLinkable, 'must be a whole URL.').optional(),
  color: text.optional(),
  bold: flag,
  italic: flag,
  code: flag,
  strikethrough: flag,
  underline: flag,
});

/** Undefined for plain text. */
export function styleOf({ link, ...marks }: z.output<typeof styleArguments>): Style | undefined {
  const set = Object.entries(marks).filter(([, value]) => value && value !== 'default');
  if (set.length === 0 && !link) return undefined;
  return { ...(set.length > 0 && { annotations: Object.fromEntries(set) }), ...(link && { url: link }) };
}
