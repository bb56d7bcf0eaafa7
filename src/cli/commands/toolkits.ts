import { optionLines, originOf } from '../../client/import-words.ts';
import type { McpServerInfo, ReportedImport, ToolkitListing } from '../../client/index.ts';
import { outcomesInWords } from '../../client/tool-counts.ts';
import { awaitsAccount, evidenceOf, factsOf, sourceInWords, toolsOf } from '../../client/toolkit-words.ts';
import type { ToolkitDetails } from '../../engine/composio/catalog-wire.ts';
import { withClient } from '../connection.ts';
import { confirmDeletion, withDependents } from '../dependents.ts';
import { CliError, EXIT, unlessDenied, unlessNotFound } from '../exit.ts';
import { counted, note, plain, print } from '../terminal.ts';
import { withFlagsInAdvice } from './import-request.ts';
import { type Columns, type OutputOptions, printFacts, printJson, printList } from './output.ts';
import { noteWaiting, serverFacts } from './tool-changes.ts';

const COLUMNS: Columns<ToolkitListing> = {
  SLUG: ({ slug }) => slug,
  KIND: ({ kind }) => kind,
  TOOLS: toolsOf,
  EVIDENCE: evidenceOf,
  DATE: ({ source }) => source.date,
};

export async function list(
  search: string | undefined,
  { kind, imported, ...options }: OutputOptions & { kind?: ToolkitListing['kind']; imported?: boolean },
): Promise<void> {
  const [toolkits, imports = [], waiting = []] = await withClient(options, (client) =>
    Promise.all([
      client.toolkits.list({ search, kind, imported }),
      client.imports.list().catch(unlessDenied),
      client.mcpServers.waiting().catch(unlessDenied),
    ]),
  );
  const ifEmpty = 'No toolkit matches. Add your own with: tollgate toolkits import';
  if (options.json) printJson(toolkits);
  else printList(toolkits, COLUMNS, ifEmpty);
  if (!options.json && toolkits.some((toolkit) => toolkit.kind === 'vendor_mcp'))
    note(
      "\nvendor_mcp is the vendor's own MCP server, at an address that was listed on DATE. Get its tools with: tollgate connect SLUG",
    );
  for (const { slug } of imports.filter(({ hides_built_in }) => hides_built_in))
    note(hiddenToolkitWarning(slug));
  for (const { toolkit, changes } of waiting) noteWaiting(toolkit, changes);
}

function hiddenToolkitWarning(slug: string): string {
  return `Your import "${slug}" hides a newer built-in toolkit. To get that one, run: tollgate toolkits delete ${slug}`;
}

export async function show(slug: string, options: OutputOptions): Promise<void> {
  const [toolkit, server] = await withClient(
    options,
    async (client) =>
      [
        (await client.imports.get(slug).catch(unlessDenied).catch(unlessNotFound)) ??
          (await client.toolkits.get(slug)),
        await client.mcpServers.get(slug).catch(unlessDenied).catch(unlessNotFound),
      ] as const,
  );
  if (options.json) printJson(toolkit);
  else if ('meta' in toolkit) printBuiltIn(toolkit, server);
  else printImport(toolkit, server);
  if (server) noteWaiting(server.toolkit, server.changes.length);
}

function printBuiltIn(toolkit: ToolkitDetails, server: McpServerInfo | undefined): void {
  const { slug, compiled_from } = toolkit;
  printFacts({
    Name: toolkit.name,
    About: toolkit.meta.description,
    ...factsOf(toolkit),
    'Compiled from': compiled_from && sourceInWords(compiled_from),
    Address: server && toolkit.base_url,
    Auth: server ? undefined : toolkit.auth_schemes.join(', '),
    ...(server && serverFacts(server)),
  });
  const sections = {
    Notes: toolkit.notes,
    Triggers: toolkit.triggers.map((trigger) => `${trigger.slug}: ${trigger.description}`),
    'Left out': toolkit.left_out.map((tool) => `${tool.slug}: ${tool.reason}`),
    Skipped: (server?.skipped ?? []).map(({ operation, reason }) => `${operation}: ${reason}`),
  };
  printSections(slug, sections);
  note(
    awaitsAccount(toolkit)
      ? `\nConnect it with: tollgate connect ${slug}`
      : `\nSee its tools with: tollgate tools search --toolkit ${slug}`,
  );
}

export async function check(
  slug: string,
  options: OutputOptions & { account?: string; personal?: boolean },
): Promise<void> {
  const checked = await withClient(options, (client) =>
    client.toolkits.check(slug, { account_id: options.account, personal: options.personal }),
  );
  const { tools } = checked;
  if (options.json) printJson(checked);
  else {
    const columns: Columns<(typeof tools)[number]> = {
      OUTCOME: ({ outcome }) => outcome,
      TOOL: ({ tool }) => tool,
      DETAIL: ({ detail }) => detail,
    };
    printList(tools, columns, 'It has no read-only tool.');
  }
  const summary = `Of ${counted(tools.length, 'read-only tool')}: ${outcomesInWords(tools)}.`;
  if (tools.some(({ outcome }) => outcome === 'failed')) throw new CliError(summary, EXIT.failed);
  if (tools.length > 0) note(summary);
}

function printImport(toolkit: ReportedImport, server: McpServerInfo | undefined): void {
  const { slug, kind, status, tools_count } = toolkit;
  const next = `connect an account, then run: tollgate toolkits import --slug ${slug}`;
  printFacts({
    Name: toolkit.name,
    ...originOf(toolkit),
    Imported: toolkit.updated_at,
    Address: kind !== 'mcp_package' && toolkit.base_url,
    Auth: toolkit.auth_schemes.join(', '),
    'Redirect URI': toolkit.redirect_uri,
    Tools: status === 'ready' ? String(tools_count) : `${tools_count || 'not listed yet'} (${next})`,
    ...(server && serverFacts(server)),
    Options: optionLines(toolkit),
  });
  printReport(toolkit);
  if (kind === 'mcp_package') note(`\nSee its requests with: tollgate toolkits egress ${slug}`);
  if (toolkit.hides_built_in) note(hiddenToolkitWarning(toolkit.slug));
}

/** Prints skipped operations and notes, up to `maxLines` of each. */
export function printReport({ slug, skipped, notes }: ReportedImport, maxLines?: number): void {
  const sections = {
    Skipped: skipped.map(({ operation, reason }) => `${operation}: ${withFlagsInAdvice(reason)}`),
    Notes: notes,
  };
  printSections(slug, sections, maxLines);
}

function printSections(
  slug: string,
  sections: Record<string, string[]>,
  maxLines = Number.POSITIVE_INFINITY,
): void {
  for (const [heading, lines] of Object.entries(sections).filter(([, { length }]) => length > 0)) {
    print(`\n${heading}:`);
    for (const line of lines.slice(0, maxLines)) print(plain(`  ${line}`));
    if (lines.length > maxLines)
      print(`  and ${lines.length - maxLines} more; see: tollgate toolkits show ${slug}`);
  }
}

export async function remove(slug: string, options: OutputOptions & { yes?: boolean }): Promise<void> {
  const removal = await withClient(options, async (client) => {
    const { name } = await client.imports.get(slug);
    const question = plain(`Delete ${name}, and every user's account for it?`);
    await confirmDeletion(question, () => client.imports.dependents(slug), { ...options, asksAlways: true });
    return client.imports.delete(slug);
  });
  if (options.json) return printJson(removal);
  const { accounts_deleted: deleted, accounts_revoked: revoked } = removal;
  const sentence = `Deleted ${slug}${deleted > 0 ? ` and ${counted(deleted, 'account')}` : ''}.`;
  const fix = 'Import it again, or take it out of each environment that names it.';
  print(plain(withDependents(sentence, removal.dependents, fix)));
  if (revoked < deleted)
    note(`${counted(deleted - revoked, 'credential')} could not be revoked from here. Do that in the app.`);
}
