import type { ToolData } from '../../../engine/toolkit/tool.ts';
import { isObject } from '../../shared/views.ts';
import { plainText, type RichText } from './rich-text.ts';

const MARKS = { bold: '**', italic: '*', strikethrough: '~~' };
const PREFIXES: Record<string, string> = {
  heading_1: '# ',
  heading_2: '## ',
  heading_3: '### ',
  heading_4: '#### ',
  bulleted_list_item: '- ',
  numbered_list_item: '1. ',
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
  return [external, file].find(isObject)?.url ?? url;
}

/** One block, without its children. */
export function blockToMarkdown(block: ToolData): string {
  const type = String(block.type);
  const content = block[type];
  if (!isObject(content)) return '';
  switch (type) {
    case 'code': {
      const code = plainText(content.rich_text);
      return `${fenceFor(code, 3)}${content.language}\n${code}\n${fenceFor(code, 3)}`;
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
    case 'link_to_page':
      return String(content[String(content.type)]);
    default: {
      const url = urlOf(content);
      if (!url) return (PREFIXES[type] ?? '') + textToMarkdown(content.rich_text);
      return `${type === 'image' ? '!' : ''}[${textToMarkdown(content.caption) || (content.name ?? type)}](${url})`;
    }
  }
}
