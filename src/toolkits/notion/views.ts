import { isJsonObject } from '../../base/json.ts';
import type { ToolData } from '../../engine/toolkit/tool.ts';
import { nested, type View, view } from '../builder/views.ts';
import { plainText } from './content/rich-text.ts';
import { blockToMarkdown } from './content/to-markdown.ts';
import { readValue, textWithLinks } from './databases/read-values.ts';
import { titleOf } from './new-page.ts';

/** The cursor goes first, so that it survives when a long result is cut short. */
export function listView(item: View): View {
  return view(['has_more', 'next_cursor'], { results: nested(item) });
}

function eachProperty(shape: (property: ToolData) => unknown): (properties: unknown) => ToolData {
  return (properties) =>
    Object.fromEntries(Object.entries(properties ?? {}).map(([name, property]) => [name, shape(property)]));
}

function withTrash(inner: View): View {
  return (data) => ({ ...inner(data), ...(data.in_trash === true && { in_trash: true }) });
}

const parent = nested(view(['page_id', 'database_id', 'block_id', 'workspace']));
const icon = (value: unknown): unknown => (isJsonObject(value) ? value.emoji : undefined);

export const rowView = withTrash(
  view(['id', 'url', 'last_edited_time'], { properties: eachProperty(readValue) }),
);

export const pageView: View = (page) => ({
  ...view(['object', 'created_time'], { parent, icon })(page),
  ...rowView(page),
});

function columnView({ id, type, ...column }: ToolData): ToolData {
  const settings = column[String(type)];
  const options = (list: unknown): unknown => (list as ToolData[]).map(({ name }) => name);
  const shown = view(
    [
      'format',
      'expression',
      'database_id',
      'function',
      'prefix',
      'relation_property_name',
      'rollup_property_name',
    ],
    { options },
  );
  return {
    id,
    type,
    ...(column.description ? { description: column.description } : {}),
    ...(isJsonObject(settings) && shown(settings)),
  };
}

const databaseInBrief = view(['object', 'id', 'url', 'data_sources'], {
  title: plainText,
  description: textWithLinks,
  parent,
});

export const databaseView = withTrash((database) => ({
  ...databaseInBrief(database),
  ...view([], { properties: eachProperty(columnView) })(database),
}));

/** A page or a database among search results: enough to choose one. */
export const foundView: View = (found) => ({
  ...view(['object', 'id', 'url', 'last_edited_time'], { parent })(found),
  title: titleOf(found),
});

export const blockView: View = withTrash((block) => ({
  ...view(['id', 'type'])(block),
  markdown: blockToMarkdown(block),
  ...(block.has_children === true && { has_children: true }),
  ...view([], { children: nested(blockView) })(block),
}));
