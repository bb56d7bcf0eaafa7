import { SECOND } from '../../base/clock.ts';
import { isJsonObject } from '../../base/json.ts';
import type { ToolData } from '../../engine/toolkit/tool.ts';
import { saidIn } from '../builder/views.ts';

const LAYOUT =
  /^(type|style|(block|action|callback)_id|verbatim|emoji|.*(width|height|bytes)|column_settings|confirm)$/;

const listOf = (value: unknown): unknown[] => [value ?? []].flat();
const joined = (elements: unknown, between: string): string =>
  listOf(elements).map(textOf).filter(Boolean).join(between);

/** A block or an element in Slack's own markup. A kind that is not known here gives all the text that it holds. */
function textOf(value: unknown): string {
  if (!isJsonObject(value)) return Array.isArray(value) ? joined(value, '\n') : saidIn(value).join('');
  const { type, text, elements } = value;
  // A table has a line for each row and a place for each cell, so that no value moves to another column.
  if (Array.isArray(value.rows))
    return [textOf(value.caption), ...value.rows.map(rowOf)].filter(Boolean).join('\n');
  switch (type) {
    case 'text':
      return Object(value.style).strike ? `~${text}~` : textOf(text);
    case 'raw_number':
      return textOf(text ?? value.value);
    case 'rich_text_section':
      return joined(elements, '');
    case 'rich_text_quote':
      return joined(elements, '').replace(/^/gm, '> ');
    case 'rich_text_preformatted':
      return `\`\`\`${joined(elements, '')}\`\`\``;
    case 'rich_text_list':
      return listOf(elements)
        .map((item, at) => `${bulletOf(value, at)} ${textOf(item)}`)
        .join('\n');
    case 'link':
      return text && text !== value.url ? `<${value.url}|${text}>` : `<${value.url}>`;
    case 'user':
      return `<@${value.user_id}>`;
    case 'channel':
      return `<#${value.channel_id}>`;
    case 'usergroup':
      return `<!subteam^${value.usergroup_id}>`;
    case 'broadcast':
      return `<!${value.range}>`;
    case 'emoji':
      return `:${value.name}:`;
    case 'date':
      return new Date(Number(value.timestamp) * SECOND).toJSON() ?? textOf(value.fallback);
    default:
      return joined(
        Object.entries(value).flatMap(([name, inner]) => (LAYOUT.test(name) ? [] : [inner])),
        '\n',
      );
  }
}

function rowOf(row: unknown): string {
  const cells = listOf(isJsonObject(row) ? (row.cells ?? row) : row);
  return `| ${cells
    .map((cell) =>
      textOf(cell)
        .replace(/(<[^<>]*>)|\|/g, (_found, link) => link ?? '\\|')
        .replaceAll('\n', '<br>'),
    )
    .join(' | ')} |`;
}

function bulletOf({ style, indent = 0, offset = 0 }: ToolData, at: number): string {
  return (
    '  '.repeat(Math.min(Number(indent) || 0, 8)) +
    (style === 'ordered' ? `${Number(offset) + at + 1}.` : '•')
  );
}

export function blocksAsText(blocks: unknown): string[] {
  return listOf(blocks).map(textOf).filter(Boolean);
}

/** A message's blocks, without the rich text that only repeats its `text`. */
export function blocksBeyondText({ blocks, text }: ToolData): unknown[] {
  const wordsOf = (words: unknown): Set<string> => new Set(String(words).match(/[\p{L}\p{N}]+/gu));
  const said = wordsOf(text ?? '');
  const repeats = (block: unknown): boolean =>
    Boolean(text) && Object(block).type === 'rich_text' && wordsOf(textOf(block)).isSubsetOf(said);
  return listOf(blocks).filter((block) => !repeats(block));
}
