import { z } from 'zod';
import type { ToolData } from '../../../engine/toolkit/tool.ts';
import { invalidArguments } from '../../builder/fields.ts';
import { flag, text } from '../fields.ts';
import { bytesOf, inBatches, MAX_BYTES } from './batches.ts';

const MAX_LENGTH = 2000;

export interface RichText {
  type?: string;
  text?: { content: string; link?: { url: string } | null };
  annotations?: ToolData;
  plain_text?: string;
  href?: string | null;
}

/** A block as it is written. Its content, with any `children`, is under the name of its type. */
export interface Block extends ToolData {
  type: string;
}

/** Cuts each text that is too long for Notion into pieces, and never within a character. */
function withinLimit(items: RichText[]): RichText[] {
  return items.flatMap((item) => {
    const { text } = item;
    if (typeof text?.content !== 'string' || text.content.length <= MAX_LENGTH) return item;
    const pieces: RichText[] = [];
    for (let start = 0, end = 0; start < text.content.length; start = end) {
      const wouldSplitPair = (text.content.codePointAt(start + MAX_LENGTH - 1) ?? 0) > 0xffff;
      end = start + MAX_LENGTH - Number(wouldSplitPair);
      pieces.push({ ...item, text: { ...text, content: text.content.slice(start, end) } });
    }
    return pieces;
  });
}

export function richText(content: string): RichText[] {
  return content ? withinLimit([{ type: 'text', text: { content } }]) : [];
}

export function plainText(items: unknown): string {
  return Array.isArray(items)
    ? items.map((item: RichText) => item.plain_text ?? item.text?.content).join('')
    : '';
}

export function isLinkable(url: string): boolean {
  return url.length <= MAX_LENGTH && /^(https?|mailto|tel):/i.test(url) && URL.canParse(url);
}

function runsOf(items: RichText[]): RichText[][] {
  return inBatches(withinLimit(items), (item) => bytesOf(item) / MAX_BYTES);
}

/** For a place that holds one run of text, such as a comment. */
export function inOneRun(items: RichText[], place: string): RichText[] {
  const [run = [], ...rest] = runsOf(items);
  if (rest.length === 0) return run;
  throw invalidArguments(
    `${place} is more than Notion takes there: 100 pieces of text, each of one style and up to 2,000 characters. Shorten it.`,
  );
}

/** A block of text, or several if one cannot hold it all. The last gets the children. */
export function textBlocks(
  type: string,
  items: RichText[],
  fields: ToolData = {},
  children: Block[] = [],
): Block[] {
  return runsOf(items).map((rich_text, index, { length }) => ({
    type,
    [type]: { rich_text, ...fields, ...(index === length - 1 && children.length > 0 && { children }) },
  }));
}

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
