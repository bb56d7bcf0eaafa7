import { reachOf } from '../../client/import-words.ts';
import { ApiError, type ReportedImport, type Tollgate } from '../../client/index.ts';
import { withClient } from '../connection.ts';
import { CliError, unlessNotFound } from '../exit.ts';
import { readSecret } from '../prompts.ts';
import { counted, note, plain, print, withProgress } from '../terminal.ts';
import { untilConnected } from './accounts.ts';
import {
  fieldsOf,
  type ImportFlags,
  readSource,
  refuseServerFlags,
  withFlagNamed,
} from './import-request.ts';
import { type OutputOptions, printJson } from './output.ts';
import { printReport } from './toolkits.ts';

const REPORT_LINES = 10;

type Flags = ImportFlags & OutputOptions & { connect: boolean };

export function importToolkit(given: string | undefined, flags: Flags): Promise<void> {
  const fields = fieldsOf(flags);
  const isPackaged = Boolean(flags.mcpPackage ?? flags.mcpCommand);
  if (given && isPackaged)
    throw new CliError('Give a source or a package, not both. Pass an argument to the server with --arg.');

  return withClient(flags, async (client) => {
    const isAgain = !given && !isPackaged && (await isImported(client, flags.slug));
    const source = isAgain || isPackaged ? {} : await readSource(client, given, flags);
    const step = flags.mcpPackage
      ? 'Fetching it from npm, and starting it in a sandbox.'
      : 'Reading its tools.';
    let toolkit = await withProgress(step, () => send(client, fields, source));
    // Standard input cannot hold both the source and a token.
    if (toolkit.status !== 'ready' && flags.connect && !process.stdin.readableEnded)
      toolkit = await listWithAccount(client, toolkit);
    if (flags.json) return printJson(toolkit);
    const active = { toolkit_slugs: toolkit.slug, statuses: 'ACTIVE', limit: 1 };
    const { items } = await client.api.call('GET /api/v3.1/connected_accounts', active);
    summarise(toolkit, { isAgain, hasAccount: items.length > 0 });
  }).catch((error) => {
    throw error instanceof ApiError && error.code === 'invalid_request'
      ? new CliError(withFlagNamed(error.message))
      : error;
  });
}

async function isImported(client: Tollgate, slug: string | undefined): Promise<boolean> {
  return Boolean(slug && (await client.imports.get(slug).catch(unlessNotFound)));
}

async function send(
  client: Tollgate,
  fields: ReturnType<typeof fieldsOf>,
  source: Awaited<ReturnType<typeof readSource>>,
): Promise<ReportedImport> {
  if (!('bytes' in source)) return client.imports.create({ ...fields, ...source });
  refuseServerFlags(fields);
  const { client_id, client_secret, ...options } = fields;
  const uploaded = await client.imports.upload(source.bytes, {
    ...options,
    entry: source.entry ?? options.entry,
  });
  if (client_id) await client.oauthApps.create(uploaded.slug, { client_id, client_secret });
  return uploaded;
}

async function listWithAccount(client: Tollgate, toolkit: ReportedImport): Promise<ReportedImport> {
  const account_id = await connect(client, toolkit);
  return client.imports.create({ slug: toolkit.slug, account_id }).catch(async (error) => {
    // Delete the account, or the next import would reuse its rejected token.
    if (error.code === 'token_rejected') await client.accounts.disconnect(account_id);
    throw error;
  });
}

/** Returns the id of a new account of the workspace's own. */
async function connect(client: Tollgate, toolkit: ReportedImport): Promise<string> {
  const { slug, name, auth_schemes, notes } = toolkit;
  note([`${name} is saved as ${slug}, and lists its tools only to an account.`, ...notes].join('\n'));
  if (auth_schemes.every((scheme) => scheme === 'BEARER_TOKEN' || scheme === 'API_KEY'))
    return (await client.accounts.connect(slug, { token: await readSecret(`a token for ${name}`) }))
      .account_id;

  const { account_id, redirect_url } = await client.accounts.connect(slug);
  note(`Open this link to connect one:\n\n  ${redirect_url}\n`);
  await untilConnected(client, account_id);
  return account_id;
}

function summarise(
  toolkit: ReportedImport,
  { isAgain, hasAccount }: { isAgain: boolean; hasAccount: boolean },
): void {
  const { slug, name, status, tools_count, base_url, auth_schemes, kind } = toolkit;
  const outcome = status === 'ready' ? counted(tools_count, 'tool') : 'waiting for an account';
  const place = kind === 'mcp_package' ? `from ${toolkit.pin?.package ?? base_url}` : `at ${base_url}`;
  print(plain(`Imported ${name}${isAgain ? ' again' : ''} as ${slug}: ${outcome}, ${place}`));
  if (kind === 'mcp_package') print(plain(`It runs in a sandbox, and may reach ${reachOf(toolkit)}.`));
  const { key_variable } = toolkit.options;
  if (key_variable)
    print(plain(`It gets a placeholder in ${key_variable}. The key itself comes from an account.`));
  printReport(toolkit, REPORT_LINES);
  if (!auth_schemes.includes('NO_AUTH') && !hasAccount)
    note(`\nConnect an account with: tollgate connect ${slug}`);
  note(
    status === 'ready'
      ? `See its tools with: tollgate tools search --toolkit ${slug}`
      : `Then list its tools with: tollgate toolkits import --slug ${slug}`,
  );
}
