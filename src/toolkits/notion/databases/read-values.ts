import { isContainer, isJsonObject } from '../../../base/json.ts';
import type { ToolData } from '../../../engine/toolkit/tool.ts';
import { nested, view } from '../../builder/views.ts';
import { plainText, type RichText } from '../content/rich-text.ts';
import { urlOf } from '../content/to-markdown.ts';

const person = nested(view(['id', 'name']));

function each(value: unknown, pick: (item: ToolData) => unknown): unknown {
  return Array.isArray(value) ? value.map(pick) : pick(value as ToolData);
}

/** Plain text, with each link's address after its words. */
export function textWithLinks(items: unknown): string {
  const bare = (address: string): string => address.replace(/^\w+:\/*|\/$/g, '');
  const spans = [items ?? []].flat().map((item) => {
    const { href, text } = item as RichText;
    const [words, url] = [plainText([item]), href ?? text?.link?.url];
    return url && bare(url) !== bare(words) ? `${words} (${url})` : words;
  });
  return spans.join('');
}

/** A property's value without its wrapping, in a form that can be written back. */
export function readValue(property: ToolData): unknown {
  const type = String(property.type);
  const value = property[type] ?? null;
  if (!isContainer(value)) return value;
  switch (type) {
    case 'title':
    case 'rich_text':
      return textWithLinks([value].flat());
    case 'select':
    case 'multi_select':
    case 'status':
      return each(value, ({ name }) => name);
    case 'people':
    case 'created_by':
    case 'last_edited_by':
      return person(value);
    case 'relation': {
      const ids = each(value, ({ id }) => id);
      // Notion gives only the first 25 ids. They are marked, so that nobody writes them back as the whole list.
      return property.has_more ? { has_more: true, first: ids } : ids;
    }
    case 'files':
      return each(value, (file) => ({ name: file.name, url: urlOf(file) }));
    case 'date':
      return each(value, ({ start, end, time_zone }) =>
        end || time_zone ? { start, end, time_zone } : start,
      );
    case 'unique_id':
      return each(value, ({ prefix, number }) => (prefix ? `${prefix}-${number}` : number));
    case 'formula':
    case 'rollup':
    case 'array':
      return each(value, (inner) => (isJsonObject(inner) ? readValue(inner) : inner));
    default:
      return value;
  }
}
