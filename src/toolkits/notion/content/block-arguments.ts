import { z } from 'zod';
import { isJsonObject } from '../../../base/json.ts';
import type { ToolData } from '../../../engine/toolkit/tool.ts';
import { invalidArguments } from '../../builder/fields.ts';
import { anyObject, externalFile, flag, markdown, text } from '../fields.ts';
import { loadMarkdown, type Markdown } from './from-markdown.ts';
import { languageOf } from './languages.ts';
import { type Block, richText, styleArguments, styleOf, textBlocks } from './rich-text.ts';

const TEXT_TYPES = [
  'paragraph',
  'heading_1',
  'heading_2',
  'heading_3',
  'bulleted_list_item',
  'numbered_list_item',
  'to_do',
  'toggle',
  'quote',
  'callout',
];
const MEDIA_TYPES = ['image', 'video', 'audio', 'pdf', 'file'];

/** Composio's short form of a block. */
const shortBlock = styleArguments.extend({
  block_property: z
    .enum([...TEXT_TYPES, ...MEDIA_TYPES, 'code', 'divider', 'bookmark', 'embed'])
    .default('paragraph'),
  content: markdown.default(''),
  language: text.optional(),
  checked: flag,
});

export const blockArgument = anyObject.describe(
  '{"content": MARKDOWN}, with "block_property" for a type such as callout or toggle, or a block as in Notion\'s API.',
);

function fromShort(written: ToolData, reader: Markdown): Block[] {
  const { data, error } = shortBlock.safeParse(written);
  if (!data)
    throw invalidArguments(
      `A block's ${error.issues[0]?.path.join('.') || 'field'} is not right: ${error.issues[0]?.message}`,
    );
  const { block_property: type, content, language, checked, ...marks } = data;
  if (type === 'divider') return [{ type, divider: {} }];
  if (type === 'code') return textBlocks(type, richText(content), { language: languageOf(language) });
  if (!TEXT_TYPES.includes(type)) {
    const { link } = marks;
    if (!link) throw invalidArguments(`A block of type ${type} needs the URL in "link".`);
    const source = MEDIA_TYPES.includes(type) ? externalFile(link) : { url: link };
    return [{ type, [type]: { ...source, caption: richText(content) } }];
  }

  const style = styleOf(marks);
  if (type === 'paragraph' && !style && content.trim()) return reader.blocks(content);
  return textBlocks(
    type,
    reader.inline(content, style),
    type === 'to_do' ? { checked: checked ?? false } : {},
  );
}

function fromWritten(written: unknown, reader: Markdown): Block[] {
  if (!isJsonObject(written))
    throw invalidArguments('A block must be an object such as {"content": "Some text"}.');
  if ('content_block' in written) return fromWritten(written.content_block, reader);
  if ('content' in written || 'block_property' in written) return fromShort(written, reader);

  const type = String(written.type ?? Object.keys(written).find((name) => isJsonObject(written[name])));
  const content = written[type];
  if (!isJsonObject(content)) {
    throw invalidArguments(
      'A block must have "content", or be as in Notion\'s API, such as {"type": "divider", "divider": {}}.',
    );
  }
  const { rich_text, children = written.children, ...fields } = content;
  const inner = [children ?? []].flat().flatMap((child) => fromWritten(child, reader));
  if (Array.isArray(rich_text) && rich_text.every(isJsonObject))
    return textBlocks(type, rich_text, fields, inner);
  return [{ type, [type]: { ...content, children: inner.length > 0 ? inner : undefined } }];
}

/** Converts Markdown, and blocks in any accepted form. Call this before any write, so that bad input changes nothing. */
export async function toBlocks(source: string | undefined, written: unknown[] = []): Promise<Block[]> {
  const reader = await loadMarkdown();
  return [...reader.blocks(source ?? ''), ...written.flatMap((block) => fromWritten(block, reader))];
}
