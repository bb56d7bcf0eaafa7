import { lazily } from '../../engine/toolkit/schema.ts';
import type { Tool } from '../../engine/toolkit/tool.ts';
import { choice, flag, groups, integer, optional, pageSize, table, text, texts } from '../builder/fields.ts';
import { defineTool } from '../builder/tool.ts';

const RECORD = { id: String, createdTime: String, fields: Object };
const READ = ['data.records:read'];
const WRITE = ['data.records:write'];

const inTable = lazily(() => ({
  baseId: text('The id of the base, which starts with "app".'),
  tableIdOrName: text("The table's name or id."),
}));

export const inRecord = lazily(() => ({
  ...inTable(),
  recordId: text('The id of the record, which starts with "rec".'),
}));

const fields = lazily(() => table('Values by field name. Letter case matters.'));
const typecast = lazily(() => flag("Convert text to each field's type, adding missing choices.").optional());

const list = defineTool({
  slug: 'AIRTABLE_LIST_RECORDS',
  description: 'List, filter and sort the records of an Airtable table.',
  keywords: 'rows search find query read entries',
  scopes: READ,
  // Airtable also has a GET for this, but a long formula would not fit in its URL.
  request: 'POST /{baseId}/{tableIdOrName}/listRecords',
  effect: 'read',
  input: () => ({
    ...inTable(),
    ...optional({
      filterByFormula: text("An Airtable formula, such as {Status}='Done'."),
      view: text('Only the records of this view, in its order.'),
      fields: texts('Return only these fields.'),
      sort: groups('The order.', {
        field: text("A field's name."),
        direction: choice(['asc', 'desc'], 'Default: asc.').optional(),
      }),
      maxRecords: integer('The most records over all pages.'),
      pageSize: pageSize(100),
      offset: text("The last result's offset."),
    }),
  }),
  output: { records: [RECORD], offset: String },
});

const get = defineTool({
  slug: 'AIRTABLE_GET_RECORD',
  description: 'Get one Airtable record by its id.',
  keywords: 'row read entry',
  scopes: READ,
  request: 'GET /{baseId}/{tableIdOrName}/{recordId}',
  input: inRecord,
  output: RECORD,
});

const create = defineTool({
  slug: 'AIRTABLE_CREATE_RECORD',
  description: 'Add a record to an Airtable table.',
  keywords: 'new row insert entry log',
  scopes: WRITE,
  request: 'POST /{baseId}/{tableIdOrName}',
  input: () => ({ ...inTable(), fields: fields(), typecast: typecast() }),
  output: RECORD,
});

const createMany = defineTool({
  slug: 'AIRTABLE_CREATE_RECORDS',
  description: 'Add up to 10 records to an Airtable table.',
  keywords: 'new rows insert bulk batch import',
  scopes: WRITE,
  request: 'POST /{baseId}/{tableIdOrName}',
  input: () => ({
    ...inTable(),
    records: groups('The new records.', { fields: fields() }).min(1).max(10),
    typecast: typecast(),
  }),
  output: { records: [RECORD] },
});

const update = defineTool({
  slug: 'AIRTABLE_UPDATE_RECORD',
  description: 'Change some fields of an Airtable record, keeping the others.',
  keywords: 'edit row set cell value',
  scopes: WRITE,
  request: 'PATCH /{baseId}/{tableIdOrName}/{recordId}',
  input: () => ({ ...inRecord(), fields: fields(), typecast: typecast() }),
  output: RECORD,
});

const updateMany = defineTool({
  slug: 'AIRTABLE_UPDATE_MULTIPLE_RECORDS',
  description: 'Change some fields of up to 10 Airtable records, keeping the others.',
  keywords: 'edit rows bulk batch',
  scopes: WRITE,
  request: 'PATCH /{baseId}/{tableIdOrName}',
  input: () => ({
    ...inTable(),
    records: groups('The changes.', { id: inRecord().recordId, fields: fields() }).min(1).max(10),
    typecast: typecast(),
  }),
  output: { records: [RECORD] },
});

const remove = defineTool({
  slug: 'AIRTABLE_DELETE_RECORD',
  description: 'Delete an Airtable record.',
  keywords: 'remove row entry',
  scopes: WRITE,
  request: 'DELETE /{baseId}/{tableIdOrName}/{recordId}',
  input: inRecord,
  output: { id: String, deleted: Boolean },
});

export const recordTools: Tool[] = [list, get, create, createMany, update, updateMany, remove];
