import { z } from 'zod';
import type { App } from '../../../engine/toolkit/app.ts';
import type { ToolData } from '../../../engine/toolkit/tool.ts';
import { invalidArguments } from '../../builder/fields.ts';
import type { Item } from '../api.ts';
import { anyObject, databaseId, flag, text } from '../fields.ts';
import { type Columns, columnIn, dataSourceId } from './sources.ts';

const columnType = z.enum([
  'title',
  'rich_text',
  'number',
  'select',
  'multi_select',
  'status',
  'date',
  'people',
  'files',
  'checkbox',
  'url',
  'email',
  'phone_number',
  'formula',
  'relation',
  'rollup',
  'unique_id',
  'created_time',
  'created_by',
  'last_edited_time',
  'last_edited_by',
]);

const details = z.strictObject({
  name: text,
  options: z
    .array(z.union([text.transform((name) => ({ name })), z.looseObject({ name: text })]))
    .optional()
    .describe('Choices to add to a select, multi_select or status.'),
  database_id: databaseId.optional().describe('The database that a relation points to.'),
  relation_type: z.enum(['single_property', 'dual_property']).optional(),
  settings: anyObject
    .optional()
    .describe('As in Notion\'s API, such as {"format": "dollar"} or a formula\'s {"expression": "..."}.'),
});

export const newColumn = details.extend({ type: columnType });

export const columnChange = details.extend({
  new_type: columnType.optional().describe('Adds the column, or changes its type.'),
  rename: text.optional(),
  remove: flag.describe('Deletes the column and its values.'),
});

async function settingsOf(
  app: App,
  type: string,
  given: z.output<typeof details>,
  current?: Item,
): Promise<ToolData> {
  const { name, options = [], database_id, relation_type = 'single_property', settings } = given;
  if (type === 'relation') {
    if (!database_id)
      throw invalidArguments(`The relation "${name}" needs database_id, the database that it points to.`);
    const data_source_id = await dataSourceId(app, database_id);
    return { relation: { data_source_id, type: relation_type, [relation_type]: {}, ...settings } };
  }
  // Notion deletes the options that are left out.
  const { options: present = [] } = (current?.[type] ?? {}) as { options?: { id: string; name: string }[] };
  const added = options.filter(
    (option) => !present.some((each) => each.name.toLowerCase() === option.name.toLowerCase()),
  );
  const all = [...present.map(({ id }) => ({ id })), ...added];
  return { [type]: { ...(all.length > 0 && { options: all }), ...settings } };
}

/** The columns of a new database, which must have one for the title. */
export async function toColumns(app: App, given: z.output<typeof newColumn>[]): Promise<ToolData> {
  const columns = new Map<string, ToolData>();
  for (const column of given) {
    if (columns.has(column.name))
      throw invalidArguments(`Two columns are called "${column.name}". Rename one.`);
    columns.set(column.name, await settingsOf(app, column.type, column));
  }
  if (!given.some(({ type }) => type === 'title'))
    columns.set(columns.has('Name') ? 'Title' : 'Name', { title: {} });
  return Object.fromEntries(columns);
}

export async function toColumnChanges(
  app: App,
  columns: Columns,
  changes: z.output<typeof columnChange>[],
): Promise<ToolData> {
  const entries: [string, ToolData | null][] = [];
  for (const change of changes) {
    const { new_type, rename, remove, options, settings, database_id } = change;
    const isNew = new_type && !remove && !rename && !Object.hasOwn(columns, change.name);
    const [name, current] = isNew ? [change.name] : columnIn(columns, change.name);
    const type = new_type ?? ((options ?? settings ?? database_id) && current?.type);
    if (!type && !rename && !remove)
      throw invalidArguments(`The change to "${name}" needs new_type, rename, remove or options.`);
    entries.push([
      name,
      remove ? null : { name: rename, ...(type && (await settingsOf(app, type, change, current))) },
    ]);
  }
  return Object.fromEntries(entries);
}
