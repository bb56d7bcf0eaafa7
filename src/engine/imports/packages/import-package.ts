import { isoTime } from '../../../base/clock.ts';
import { invalidField, TollgateError } from '../../../base/errors.ts';
import { newId } from '../../../base/ids.ts';
import { readJson } from '../../../base/json.ts';
import type { Parts } from '../../../base/parts.ts';
import { credentialSourceOf } from '../../accounts/credential-source.ts';
import type { AccountRow } from '../../accounts/rows.ts';
import type { Listing } from '../../mcp-servers/listing.ts';
import { listingUseOf } from '../../mcp-servers/mcp-server.ts';
import { parsePackage, type WantedPackage } from '../../mcp-servers/packaged/npm/names.ts';
import type { About } from '../../openapi/compiled.ts';
import { own } from '../../openapi/json.ts';
import type { AuthMethod } from '../../toolkit/auth.ts';
import { type PackagedServerSpec, packageOf } from '../../toolkit/mcp-server.ts';
import type { Toolkit } from '../../toolkit/toolkit.ts';
import { accountFor, withoutNewTools } from '../asked-server.ts';
import { claimSlug, type Importer, type ImportSummary, saveImport } from '../imports.ts';
import { draftOfListing } from '../listed-draft.ts';
import type { McpImportParts } from '../mcp-server.ts';
import { optionsOf } from '../remembered.ts';
import { slugFrom } from '../slugs.ts';
import type { ParsedImportRequest } from '../wire.ts';
import { termsOf } from './terms.ts';

const NO_HOSTS = 'It can reach no host. If it needs any, import it again with hosts.';

type Outline = About & { server: PackagedServerSpec };

/** Fetches a package, or takes an allowed command, and asks it for its tools in a sandbox. */
export async function importPackage(parts: McpImportParts, importer: Importer): Promise<ImportSummary> {
  const { workspaceId, request } = importer;
  const wanted = wantedBy(parts, request);
  const outline = outlineOf(parts, request, wanted, await termsOf(parts, importer));
  // Before any account is used, since this check keeps a stored key from going to another package or host.
  const before = await claimSlug(parts, importer, outline);
  const account = await accountFor(parts, workspaceId, outline.slug, request.account_id, before);

  const earlier = before && packageOf(readJson(before.about));
  const isPinKept = earlier && importer.isSourceRemembered && wanted?.bin === optionsOf(parts, before)?.bin;
  const pinning = isPinKept
    ? { pinned: earlier, notes: [] }
    : wanted && (await parts.mcpServers.addPackage(wanted, earlier));
  const pinned = pinning?.pinned;
  const server = pinned ? { ...outline.server, program: { package: pinned } } : outline.server;
  const about = { ...outline, server };
  const exact = pinned && `${pinned.name}@${pinned.version}`;
  const notes = [...(pinning?.notes ?? []), ...(request.hosts?.length ? [] : [NO_HOSTS])];

  let unused = pinned;
  try {
    const listing = await listAs(parts, workspaceId, about, account);
    const draft = listing
      ? await draftOfListing(parts, about, listing, { name: about.name, before })
      : await withoutNewTools(parts, 'mcp_package', about, before);
    const report = { ...draft.report, notes: [...notes, ...draft.report.notes] };
    const saved = await saveImport(
      parts,
      { workspaceId, request: { ...request, ...(exact && { mcp_package: exact }) } },
      { ...draft, about: { ...draft.about, server }, report },
      {
        kind: 'mcp_package',
        status: listing ? 'ready' : 'needs_account',
        url: exact ? `npm:${exact}` : about.baseUrl,
        listed_by: account?.id ?? null,
        registered_uri: null,
      },
    );
    unused = earlier;
    return saved;
  } finally {
    await parts.mcpServers.removeUnusedPackages(unused);
  }
}

/** Undefined for a command that the operator allows. */
function wantedBy(
  { mcpSettings }: Parts<'mcpSettings'>,
  { mcp_package, mcp_command = '', bin }: ParsedImportRequest,
): WantedPackage | undefined {
  if (mcp_package !== undefined) {
    const wanted = parsePackage(mcp_package);
    if (wanted) return { ...wanted, bin };
    throw invalidField(
      'mcp_package',
      'must be the name of an npm package, with or without a version, such as tavily-mcp@0.2.22. URLs, files and git repositories are not fetched.',
    );
  }
  if (own(mcpSettings.commands, mcp_command)) return undefined;
  const names = Object.keys(mcpSettings.commands).join(', ') || 'none';
  throw invalidField(
    'mcp_command',
    `must name a command that the operator allows under [mcp_servers.commands] in tollgate.toml. This server has: ${names}.`,
  );
}

/** What is known before anything is fetched. A package's `program` is set once it is pinned. */
function outlineOf(
  { clock }: Parts<'clock'>,
  { slug, name, mcp_command = '' }: ParsedImportRequest,
  wanted: WantedPackage | undefined,
  terms: Omit<PackagedServerSpec, 'transport' | 'program'>,
): Outline {
  const title = wanted?.name ?? mcp_command;
  const origin = `${wanted ? 'npm package' : 'command'} ${title}`;
  return {
    slug: slug ?? slugFrom(name ?? title.replace('@modelcontextprotocol/', '')),
    name: name ?? title,
    description: `The tools of the MCP server in the ${origin}.`,
    category: 'imported',
    source: { name: `The ${origin}`, date: isoTime(clock.now()).slice(0, 10) },
    server: { transport: 'stdio', program: { command: mcp_command }, revision: newId('rev'), ...terms },
    baseUrl: `${wanted ? 'npm' : 'command'}:${title}`,
    auth: [authOf(title, terms)],
  };
}

function authOf(title: string, { key, network }: Pick<PackagedServerSpec, 'key' | 'network'>): AuthMethod {
  if (!key || network === 'session') return { scheme: 'NO_AUTH' };
  return {
    scheme: 'API_KEY',
    directions: `Use the key that ${title} expects in ${key.variable}. It is sent only to ${network.hosts.join(', ')}.`,
    keys: [{ field: 'api_key', label: 'API key', in: 'header', name: key.headers[0] ?? '' }],
  };
}

/** Undefined if it needs its key to list them, and there is no account. */
async function listAs(
  parts: McpImportParts,
  workspaceId: string,
  about: About,
  account: AccountRow | undefined,
): Promise<Listing | undefined> {
  const toolkit: Toolkit = { ...about, kind: 'imported', tools: [] };
  const source = credentialSourceOf(parts, toolkit, account);
  try {
    return await parts.mcpServers.listTools(listingUseOf(parts, toolkit, workspaceId, source));
  } catch (error) {
    if (!(error instanceof TollgateError)) throw error;
    if (error.code === 'no_connected_account') {
      if (!account) return undefined;
      throw new TollgateError('token_rejected', `Its tools could not be listed. ${error.message}`);
    }
    if (error.code !== 'app_error') throw error;
    throw new TollgateError('app_error', `Its tools could not be listed. ${error.message}`);
  }
}
