import { z } from 'zod';
import { deletedSchema, displayName, timestamp, webUrl } from '../../base/wire.ts';
import { hide } from '../../credentials/secret.ts';
import { IMPORT_KINDS } from '../catalog/rows.ts';
import type { AuthMethod } from '../toolkit/auth.ts';
import { addressSchema } from './address.ts';
import { overrideFields } from './auth-override.ts';
import { descriptionFields } from './description-fields.ts';
import { packageFields } from './packages/wire.ts';
import { slugSchema } from './slugs.ts';

/** The admin's overrides of what the description or the server says. */
export const optionsSchema = z.strictObject({
  slug: slugSchema.optional().describe("From the description's title or the server's host if omitted"),
  name: displayName.optional(),
  base_url: webUrl.optional().describe("The API's address. Not for an MCP server"),
  ...descriptionFields,
  reset_options: z
    .union([z.boolean(), z.stringbool()])
    .optional()
    .describe('Forget the options with which this slug was last imported'),
  ...overrideFields,
});

/** The fields that say where a toolkit comes from. A request has one, or else a slug that remembers it. */
export const SOURCE_FIELDS = ['openapi_url', 'graphql_url', 'mcp_url', 'mcp_package', 'mcp_command'] as const;

export const importRequestSchema = optionsSchema.extend({
  openapi_url: addressSchema.optional().describe('Of an OpenAPI 2, 3.0 or 3.1 description, in JSON or YAML'),
  graphql_url: addressSchema
    .optional()
    .describe('Of a GraphQL endpoint, or of its schema if base_url is the endpoint'),
  mcp_url: addressSchema.optional().describe('Of an MCP server (streamable HTTP)'),
  ...packageFields,
  client_id: z.string().trim().min(1).max(2000).optional().describe('Of an OAuth app of your own'),
  client_secret: z.string().trim().min(1).max(2000).transform(hide).optional(),
  account_id: z
    .string()
    .optional()
    .describe(
      "The account that lists the tools of an MCP server or a GraphQL endpoint. The workspace's own if omitted",
    ),
  follow: z.boolean().optional().describe("Take an MCP server's later changes without waiting for an admin"),
});

export const importSchema = z
  .object({
    id: z.string(),
    object: z.literal('imported_toolkit'),
    slug: z.string(),
    name: z.string(),
    kind: z.enum(IMPORT_KINDS),
    status: z
      .enum(['ready', 'needs_account'])
      .describe('needs_account: connect an account, then import it again to list its tools'),
    url: z.string().nullable().describe('Where it came from, without the query. Null for an upload'),
    base_url: z.string(),
    auth_schemes: z.array(z.string()),
    redirect_uri: z.string().nullable().describe('To register in an OAuth app of your own'),
    tools_count: z.int(),
    hides_built_in: z.boolean().describe('A toolkit with this slug has been built in since it was imported'),
    created_at: timestamp,
    updated_at: timestamp,
  })
  .meta({ id: 'ImportedToolkit' });

export const reportedSchema = importSchema.extend({
  skipped: z.array(z.object({ operation: z.string(), reason: z.string() })),
  notes: z.array(z.string()),
  options: z
    .looseObject({})
    .describe('What it was imported with, and is imported with again. URLs lack their query'),
  pin: z
    .object({ package: z.string(), integrity: z.string(), dependencies: z.int() })
    .nullable()
    .describe(
      "For an npm package: its exact version, its tarball's hash, and how many others are pinned with it",
    ),
});

export const removalSchema = deletedSchema.extend({
  accounts_deleted: z.int(),
  accounts_revoked: z.int().describe('The credentials of the others work until they are revoked at the app'),
});

export type ImportOptions = z.output<typeof optionsSchema>;
export type ImportRequest = z.input<typeof importRequestSchema>;
/** `keptAuth` is the auth of a toolkit whose options were never stored. */
export type ParsedImportRequest = z.output<typeof importRequestSchema> & { keptAuth?: AuthMethod[] };
export type ImportInfo = z.infer<typeof importSchema>;
export type ReportedImport = z.infer<typeof reportedSchema>;
