import { fetchBounded, withoutQuery } from '../../base/outbound/fetch-bounded.ts';
import type { Parts } from '../../base/parts.ts';
import { invalidDescription } from '../openapi/read.ts';
import { authFrom } from './auth-override.ts';
import { compileInThread } from './compile-thread.ts';
import { type Importer, type ImportSummary, importToReplace, type SaveParts, saveImport } from './imports.ts';
import { givenClient, keepClient } from './oauth-client.ts';

type OpenApiImportParts = SaveParts & Parts<'authConfigs' | 'outbound'>;

export async function importFromUrl(
  parts: OpenApiImportParts,
  importer: Importer,
  address: string,
): Promise<ImportSummary> {
  const url = new URL(address);
  const bound = { what: 'The description', limit: 'description_bytes' } as const;
  const headers = { accept: 'application/json, application/yaml, */*;q=0.5' };
  const reply = await fetchBounded(parts, url, bound, { headers });
  if (reply.status !== 200) {
    throw invalidDescription(
      `${withoutQuery(address)} answered ${reply.status}. Check the address. If the description needs a sign-in, download it and import the file. If this is an MCP server, import it as one.`,
    );
  }
  return importDescription(parts, importer, reply.bytes, withoutQuery(reply.url));
}

/** `documentUrl` is where the description was fetched from. */
export async function importDescription(
  parts: OpenApiImportParts,
  importer: Importer,
  bytes: Uint8Array,
  documentUrl?: string,
): Promise<ImportSummary> {
  const { workspaceId, request } = importer;
  const { slug, name, base_url: baseUrl, other_origins: otherOrigins } = request;
  if (slug) await importToReplace(parts, workspaceId, slug);
  const options = { slug, name, baseUrl, otherOrigins, auth: authFrom(request), documentUrl };
  const draft = await compileInThread({ bytes, limits: parts.limits, options });
  const client = givenClient(request, draft.about.auth);
  const saved = await saveImport(parts, importer, draft, {
    kind: 'openapi',
    status: 'ready',
    url: documentUrl ?? null,
    registered_uri: null,
  });
  if (client) await keepClient(parts, workspaceId, saved.slug, client);
  return saved;
}
