import { invalidField, TollgateError } from '../../base/errors.ts';
import { setFollowed } from '../mcp-servers/lists/review.ts';
import { refuseStrayFields } from './auth-override.ts';
import { getImport, type Importer, type ImportSummary } from './imports.ts';
import { keptFileOf } from './kept-files.ts';
import type { McpImportParts } from './mcp-server.ts';
import { importDescription, importFromUrl } from './openapi.ts';
import { withSnippetRead } from './packages/snippet.ts';
import { withRemembered } from './remembered.ts';
import { type ParsedImportRequest, SOURCE_FIELDS } from './wire.ts';

export type ImportParts = McpImportParts;

interface Source {
  /** The options that have a use with it, beside those that every source takes. */
  takes: (keyof ParsedImportRequest)[];
  run(parts: ImportParts, importer: Importer, source: string): Promise<ImportSummary>;
}

const PACKAGED: Source = {
  takes: ['account_id', 'follow', 'key_variable', 'key_header', 'hosts', 'args', 'variables'],
  run: async (parts, importer) =>
    (await import('./packages/import-package.ts')).importPackage(parts, importer),
};

const SOURCES: Record<(typeof SOURCE_FIELDS)[number], Source> = {
  openapi_url: { takes: ['base_url', 'other_origins', 'entry'], run: importFromUrl },
  graphql_url: {
    takes: ['base_url', 'entry', 'account_id'],
    run: async (...args) => (await import('./graphql.ts')).importGraphql(...args),
  },
  mcp_url: {
    takes: ['account_id', 'follow'],
    run: async (...args) => (await import('./mcp-server.ts')).importServer(...args),
  },
  mcp_package: { ...PACKAGED, takes: [...PACKAGED.takes, 'bin'] },
  mcp_command: PACKAGED,
};

/** Imports from the source that the request names, or else from the one that its slug was last imported from. */
export async function importFromSource(
  parts: ImportParts,
  workspaceId: string,
  sent: ParsedImportRequest,
): Promise<ImportSummary> {
  const given = withSnippetRead(parts, sent);
  const request = await withRemembered(parts, workspaceId, given);
  const [field, another] = SOURCE_FIELDS.filter((each) => request[each] !== undefined);
  if (!field && request.slug) return importKeptFile(parts, { workspaceId, request }, request.slug);
  if (!field || another) {
    throw new TollgateError(
      'invalid_request',
      `Give one of ${SOURCE_FIELDS.join(', ')}, or the slug of an import alone. To send a description itself, post it to /v1/toolkits/upload.`,
    );
  }
  refuseStrayOptions(SOURCES[field], request, field);
  refuseStrayFields(request);
  const saved = await SOURCES[field].run(
    parts,
    { workspaceId, request, isSourceRemembered: given[field] === undefined },
    String(request[field]),
  );
  if (request.follow !== undefined) await setFollowed(parts, 'imports', saved, request.follow);
  return saved;
}

async function importKeptFile(parts: ImportParts, importer: Importer, slug: string): Promise<ImportSummary> {
  const { id } = await getImport(parts, importer.workspaceId, slug);
  refuseStrayOptions(SOURCES.openapi_url, importer.request, 'an uploaded file');
  refuseStrayFields(importer.request);
  const bytes = await keptFileOf(parts.db, id);
  if (bytes) return importDescription(parts, importer, bytes);
  throw invalidField(
    'slug',
    `names an uploaded file that was not kept. Upload it again with the slug "${slug}", and its options are used again.`,
  );
}

function refuseStrayOptions({ takes }: Source, request: ParsedImportRequest, field: string): void {
  const stray = Object.values(SOURCES)
    .flatMap((source) => source.takes)
    .find((option) => request[option] !== undefined && !takes.includes(option));
  if (stray) throw invalidField(stray, `has no effect with ${field}. Remove it.`);
}
