import { buffer } from 'node:stream/consumers';
import type { ImportOptions, ReportedImport, Tollgate } from '../../client/index.ts';
import { withClient } from '../connection.ts';
import { CliError } from '../exit.ts';
import { type PackedDescription, packDescription } from '../pack-description.ts';
import { readSecret } from '../prompts.ts';
import { counted, note, plain, print, withProgress } from '../terminal.ts';
import { untilConnected } from './accounts.ts';
import { type OutputOptions, printJson } from './output.ts';
import { printReport } from './toolkits.ts';

const IMPORTING = 'Reading its tools.';
const REPORT_LINES = 10;

interface Flags extends OutputOptions, Pick<ImportOptions, 'slug' | 'name' | 'auth' | 'scopes'> {
  mcp?: boolean;
  connect: boolean;
  baseUrl?: string;
  keyName?: string;
  keyPrefix?: string;
  authorizeUrl?: string;
  tokenUrl?: string;
  clientId?: string;
  clientSecretEnv?: string;
}

export async function importToolkit(source: string, flags: Flags): Promise<void> {
  const isUrl = /^https?:\/\//i.test(source);
  if (flags.mcp && !isUrl)
    throw new CliError('With --mcp, give the URL of a remote server, such as https://mcp.example.com/mcp.');
  const [options, oauthApp] = [optionsOf(flags), oauthAppOf(flags)];

  const toolkit = await withClient(flags, async (client) => {
    if (!isUrl) {
      const { bytes, entry = options.entry } = await readDescription(client, source);
      const uploaded = await withProgress(IMPORTING, () =>
        client.imports.upload(bytes, { ...options, entry }),
      );
      const { client_id, client_secret } = oauthApp;
      if (client_id) await client.oauthApps.create(uploaded.slug, { client_id, client_secret });
      return uploaded;
    }
    const request = { ...options, ...oauthApp, [flags.mcp ? 'mcp_url' : 'openapi_url']: source };
    const first = await withProgress(IMPORTING, () => client.imports.create(request));
    if (first.status === 'ready' || !flags.connect) return first;

    const account_id = await connect(client, first);
    return client.imports.create({ ...request, account_id }).catch(async (error) => {
      // Delete the account, or the next import would reuse its rejected token.
      if (error.code === 'token_rejected') await client.accounts.disconnect(account_id);
      throw error;
    });
  });
  if (flags.json) printJson(toolkit);
  else summarise(toolkit);
}

function optionsOf({ slug, name, auth, scopes, ...flags }: Flags): ImportOptions {
  return {
    ...{ slug, name, auth, scopes },
    base_url: flags.baseUrl,
    key_name: flags.keyName,
    key_prefix: flags.keyPrefix,
    authorize_url: flags.authorizeUrl,
    token_url: flags.tokenUrl,
  };
}

function oauthAppOf({ clientId, clientSecretEnv }: Flags): { client_id?: string; client_secret?: string } {
  if (!clientSecretEnv) return { client_id: clientId };
  if (!clientId) throw new CliError('--client-secret-env needs --client-id. Add it.');
  const client_secret = process.env[clientSecretEnv];
  // The error omits the option's value, which may be the secret itself.
  if (!client_secret) throw new CliError('--client-secret-env must be the name of a variable that is set.');
  return { client_id: clientId, client_secret };
}

async function readDescription(client: Tollgate, path: string): Promise<PackedDescription> {
  return path === '-' ? { bytes: await buffer(process.stdin) } : packDescription(path, await client.limits());
}

/** Returns the id of a new account of the workspace's own. */
async function connect(client: Tollgate, toolkit: ReportedImport): Promise<string> {
  const { slug, name, auth_schemes, notes } = toolkit;
  note([`${name} lists its tools only to an account.`, ...notes].join('\n'));
  if (auth_schemes.every((scheme) => scheme === 'BEARER_TOKEN' || scheme === 'API_KEY'))
    return (await client.accounts.connect(slug, { token: await readSecret(`a token for ${name}`) }))
      .account_id;

  const { account_id, redirect_url } = await client.accounts.connect(slug);
  note(`Open this link to connect one:\n\n  ${redirect_url}\n`);
  await untilConnected(client, account_id);
  return account_id;
}

function summarise(toolkit: ReportedImport): void {
  const { slug, name, status, tools_count, base_url, auth_schemes, kind } = toolkit;
  const outcome = status === 'ready' ? counted(tools_count, 'tool') : 'waiting for an account';
  print(plain(`Imported ${name} as ${slug}: ${outcome}, at ${base_url}`));
  printReport(toolkit, REPORT_LINES);
  const needsAccount = !auth_schemes.includes('NO_AUTH') && (kind === 'openapi' || status !== 'ready');
  if (needsAccount) note(`\nConnect an account with: tollgate connect ${slug}`);
  note(
    status === 'ready'
      ? `See its tools with: tollgate tools search --toolkit ${slug}`
      : 'Then import it again, to list its tools.',
  );
}
