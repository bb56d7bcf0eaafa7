import { isContainer, isJsonObject } from '../../../base/json.ts';
import type { ToolData } from '../../../engine/toolkit/tool.ts';
import { saidIn } from '../../builder/views.ts';
import { plainText, type RichText } from './rich-text.ts';

const MARKS = { bold: '**', italic: '*', strikethrough: '~~' };
const LAYOUT = /^(type|color|icon|annotations|table_width|width_ratio|list_(format|start_index))$/;
const PREFIXES: Record<string, string> = {
  heading_1: '# ',
  heading_2: '## ',
  heading_3: '### ',
  heading_4: '#### ',
  bulleted_list_item: '- ',
  quote: '> ',
  callout: '> ',
};

/** A run of backticks that is longer than any in the code. */
function fenceFor(code: string, least: number): string {
  return '`'.repeat(
    (code.match(/`+/g) ?? []).reduce((most, { length }) => Math.max(most, length + 1), least),
  );
}

function spanToMarkdown(item: RichText): string {
  const whole = plainText([item]);
  const words = whole.trim();
  if (!words) return whole;
  const fence = fenceFor(words, 1);
  const padding = fence.length > 1 ? ' ' : '';
  let marked = item.annotations?.code
    ? fence + padding + words + padding + fence
    : words.replace(/[\\*`[\]]|\b_|_\b|~(?=~)|&(?=#?\w+;)|<(?=\S)/g, '\\$&');
  for (const [name, mark] of Object.entries(MARKS)) {
    if (item.annotations?.[name]) marked = mark + marked + mark;
  }
  const url = item.href ?? item.text?.link?.url;
  // Markdown allows no space just inside a mark.
  return whole.replace(words, () => (url ? `[${marked}](${url})` : marked));
}

export function textToMarkdown(items: unknown): string {
  return Array.isArray(items) ? items.map(spanToMarkdown).join('') : '';
}

/** The address of a file, whether Notion holds it or links to it. */
export function urlOf({ external, file, url }: ToolData): unknown {
  return [external, file].find(isJsonObject)?.url ?? url;
}

/** All the text in a block, so that a kind which is not known here loses none. */
function otherText(value: unknown): string {
  if (Array.isArray(value) && value.some((item) => item?.plain_text ?? item?.text?.content))
    return textToMarkdown(value);
  if (!isContainer(value)) return saidIn(value).join('');
  const parts = Object.entries(value).map(([name, inner]) =>
    LAYOUT.test(name) || (name === 'children' && Array.isArray(inner)) ? '' : otherText(inner),
  );
  return parts.filter(Boolean).join('\n');
}

/** One block, without its children. */
export function blockToMarkdown(block: ToolData): string {
  const type = String(block.type);
  const content = block[type];
  if (!isJsonObject(content)) return otherText(content);
  switch (type) {
    case 'code': {
      const code = plainText(content.rich_text);
      const fenced = `${fenceFor(code, 3)}${content.language}\n${code}\n${fenceFor(code, 3)}`;
      return [fenced, textToMarkdown(content.caption)].filter(Boolean).join('\n');
    }
    case 'to_do':
      return `- [${content.checked ? 'x' : ' '}] ${textToMarkdown(content.rich_text)}`;
    case 'table_row':
      return `| ${(content.cells as unknown[]).map((cell) => textToMarkdown(cell).replaceAll('|', '\\|')).join(' | ')} |`;
    case 'equation':
      return `$$${content.expression}$$`;
    case 'divider':
      return '---';
    case 'child_page':
    case 'child_database':
      return String(content.title);
    case 'unsupported':
      return `[${content.block_type ?? 'A block'}, which Notion's API cannot show]`;
    case 'link_to_page':
      return String(content[String(content.type)]);
    case 'numbered_list_item':
      return `${content.list_start_index ?? 1}. ${otherText(content)}`;
    default: {
      const url = urlOf(content);
      const emoji = Object(content.icon).emoji;
      if (!url) return (PREFIXES[type] ?? '') + (emoji ? `${emoji} ` : '') + otherText(content);
      return `${type === 'image' ? '!' : ''}[${[content.name, textToMarkdown(content.caption)].filter(Boolean).join(': ') || type}](${url})`;
    }
  }
}
