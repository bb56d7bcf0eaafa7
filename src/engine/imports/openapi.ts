import { withoutQuery } from '../../base/outbound/fetch-bounded.ts';
import type { Parts } from '../../base/parts.ts';
import type { FetchFile } from '../openapi/files/file-sets.ts';
import { invalidDescription } from '../openapi/read.ts';
import { authFrom } from './auth-override.ts';
import { compileInThread } from './compile-thread.ts';
import { fetchDescription } from './description-files.ts';
import { type Importer, type ImportSummary, importToReplace, type SaveParts, saveImport } from './imports.ts';
import { packFile } from './kept-files.ts';
import { givenClient, keepClient } from './oauth-client.ts';

type OpenApiImportParts = SaveParts & Parts<'authConfigs' | 'outbound'>;

export async function importFromUrl(
  parts: OpenApiImportParts,
  importer: Importer,
  address: string,
): Promise<ImportSummary> {
  const { root, fetchFile } = await fetchDescription(parts, new URL(address));
  if (root.status !== 200) {
    throw invalidDescription(
      `${withoutQuery(address)} answered ${root.status}. Check the address. If the description needs a sign-in, download it and import the file. If this is an MCP server or a GraphQL endpoint, import it as one.`,
    );
  }
  return importDescription(parts, importer, root.bytes, { url: withoutQuery(root.url), fetchFile });
}

/** The bytes are a description or an archive of its files. `published` says where they were fetched from. */
export async function importDescription(
  parts: OpenApiImportParts,
  importer: Importer,
  bytes: Uint8Array,
  published?: { url: string; fetchFile: FetchFile },
): Promise<ImportSummary> {
  const { workspaceId, request } = importer;
  const { slug, name, base_url: baseUrl, other_origins: otherOrigins, entry } = request;
  const documentUrl = published?.url;
  if (slug) await importToReplace(parts, workspaceId, slug);
  const options = { slug, name, baseUrl, otherOrigins, auth: authFrom(request), documentUrl };
  const draft = await compileInThread({ bytes, entry, limits: parts.limits, options }, published?.fetchFile);
  const client = givenClient(request, draft.about.auth);
  const file = published ? undefined : await packFile(bytes);
  const saved = await saveImport(
    parts,
    importer,
    { ...draft, file },
    {
      kind: draft.kind ?? 'openapi',
      status: 'ready',
      url: documentUrl ?? null,
      registered_uri: null,
    },
  );
  if (client) await keepClient(parts, workspaceId, saved.slug, client);
  return saved;
}
