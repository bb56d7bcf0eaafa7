import { isoTime } from '../../base/clock.ts';
import type { Parts } from '../../base/parts.ts';
import type { About } from '../openapi/compiled.ts';
import type { RemoteServerSpec } from '../toolkit/mcp-server.ts';
import { type AskingParts, importByAsking } from './asked-server.ts';
import type { Importer, ImportSummary } from './imports.ts';
import { draftOfListing } from './listed-draft.ts';
import { isCredential } from './packages/credentials.ts';
import { slugFrom } from './slugs.ts';
import type { ParsedImportRequest } from './wire.ts';

export type McpImportParts = AskingParts & Parts<'mcpServers'>;

export function importServer(
  parts: McpImportParts,
  importer: Importer,
  address: string,
): Promise<ImportSummary> {
  const { request } = importer;
  // It is stored, so that no later call tries the wrong one first.
  let transport: RemoteServerSpec['transport'] = 'http';
  const onTransport = (found: typeof transport): void => {
    transport = found;
  };
  return importByAsking(parts, importer, {
    kind: 'mcp',
    outline: outlineOf(parts, new URL(address), request),
    list: (use) => parts.mcpServers.listTools({ ...use, onTransport }),
    fix: 'Check that this is the address of a streamable HTTP or an HTTP+SSE endpoint, which often ends in /mcp or /sse.',
    draftOf(about, listing, before) {
      const noted = { ...listing, notes: [...notesOnKeyIn(new URL(address)), ...listing.notes] };
      return draftOfListing(parts, { ...about, server: { transport } }, noted, {
        name: request.name,
        before,
      });
    },
  });
}

function notesOnKeyIn({ searchParams }: URL): string[] {
  const [name] = [...searchParams].find((pair) => isCredential(...pair)) ?? [];
  if (!name) return [];
  return [
    `The URL's ${name} looks like a key, which every admin can read and every user acts with. To keep it in an account, leave it out of the URL, and set auth to query and key_name to ${name}.`,
  ];
}

function outlineOf({ clock }: Parts<'clock'>, url: URL, { slug, name }: ParsedImportRequest): About {
  return {
    slug: slug ?? slugFrom(name ?? url.hostname.replace(/\.[^.]*$/, '')),
    name: name ?? url.host,
    description: `The tools of the MCP server at ${url.host}.`,
    category: 'imported',
    source: { name: `The MCP server at ${url.host}`, date: isoTime(clock.now()).slice(0, 10) },
    server: { transport: 'http' },
    baseUrl: url.origin + url.pathname + url.search,
    auth: [{ scheme: 'NO_AUTH' }],
  };
}
