import { z } from 'zod';
import { lazily } from '../../engine/toolkit/schema.ts';
import type { Tool } from '../../engine/toolkit/tool.ts';
import { flag, optional, text, texts } from '../builder/fields.ts';
import { DONE } from '../builder/outline.ts';
import { defineTool } from '../builder/tool.ts';

export const ref = lazily(() => text("The project's ref: 20 letters, from SUPABASE_LIST_ALL_PROJECTS."));

/** Names go to the database as parameters, never as SQL. */
function selectWhereIn(
  select: string,
  names: string[],
  order: string,
): { query: string; parameters: string[] } {
  const places = names.map((_name, index) => `$${index + 1}`).join(', ');
  return { query: `${select} in (${places}) order by ${order}`, parameters: names };
}

const runSql = defineTool({
  slug: 'SUPABASE_BETA_RUN_SQL_QUERY',
  description: "Run SQL on a Supabase project's Postgres database, and get its rows.",
  keywords: 'select insert update delete table data execute',
  scopes: ['database:write'],
  request: 'POST /projects/{ref}/database/query',
  effect: 'any',
  input: () => ({
    ref: ref(),
    query: text('The SQL. Give a SELECT a LIMIT.'),
    ...optional({
      parameters: z
        .array(z.union([z.string(), z.number(), z.boolean(), z.null()]))
        .describe('Values for $1, $2 and so on.'),
      read_only: flag('Run it as a user that cannot write.'),
    }),
  }),
  list: 'rows',
  output: { rows: [Object] },
});

const listTables = defineTool({
  slug: 'SUPABASE_LIST_TABLES',
  description: 'List the tables and views of a Supabase database.',
  keywords: 'postgres schema relations',
  scopes: ['database:read'],
  request: 'POST /projects/{project_ref}/database/query/read-only',
  effect: 'read',
  input: () => ({ project_ref: ref(), schemas: texts('The schemas to look in.').min(1).default(['public']) }),
  body: ({ schemas }) =>
    selectWhereIn(
      'select table_schema, table_name, table_type from information_schema.tables where table_schema',
      schemas,
      'table_schema, table_name',
    ),
  list: 'tables',
  output: { tables: [{ table_schema: String, table_name: String, table_type: String }] },
});

const describeTables = defineTool({
  slug: 'SUPABASE_GET_TABLE_SCHEMAS',
  description: 'List the columns of tables in a Supabase database, with their types and defaults.',
  keywords: 'postgres describe structure fields',
  scopes: ['database:read'],
  request: 'POST /projects/{project_ref}/database/query/read-only',
  effect: 'read',
  input: () => ({ project_ref: ref(), table_names: texts('Such as orders or auth.users.').min(1).max(20) }),
  body: ({ table_names }) =>
    selectWhereIn(
      'select table_schema, table_name, column_name, udt_name as type, is_nullable, column_default ' +
        "from information_schema.columns where table_schema || '.' || table_name",
      table_names.map((name) => (name.includes('.') ? name : `public.${name}`)),
      'table_schema, table_name, ordinal_position',
    ),
  list: 'columns',
  output: {
    columns: [
      {
        table_schema: String,
        table_name: String,
        column_name: String,
        type: String,
        is_nullable: String,
        column_default: String,
      },
    ],
  },
});

const migrate = defineTool({
  slug: 'SUPABASE_APPLY_A_MIGRATION',
  description: "Run SQL that changes a Supabase database's schema, and record it as a migration.",
  keywords: 'create alter drop table add column ddl policy',
  scopes: ['database:write'],
  request: 'POST /projects/{ref}/database/migrations',
  effect: 'any',
  input: () => ({ ref: ref(), query: text('The SQL.'), name: text('Such as add_orders_table.').optional() }),
  result: () => ({ success: true }),
  output: DONE,
});

const listMigrations = defineTool({
  slug: 'SUPABASE_LIST_MIGRATION_HISTORY',
  description: 'List the migrations that were applied to a Supabase database.',
  keywords: 'schema changes versions',
  scopes: ['database:read'],
  request: 'GET /projects/{ref}/database/migrations',
  input: () => ({ ref: ref() }),
  list: 'migrations',
  output: { migrations: [{ version: String, name: String }] },
});

const generateTypes = defineTool({
  slug: 'SUPABASE_GENERATE_TYPE_SCRIPT_TYPES',
  description: 'Get TypeScript types for the tables of a Supabase database.',
  keywords: 'typings codegen schema',
  scopes: ['database:read'],
  request: 'GET /projects/{ref}/types/typescript',
  input: () => ({ ref: ref(), included_schemas: text('Separated by commas. Default: public.').optional() }),
  output: { types: String },
});

export const databaseTools: Tool[] = [
  runSql,
  listTables,
  describeTables,
  migrate,
  listMigrations,
  generateTypes,
];
