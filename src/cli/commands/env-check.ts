import type { EnvironmentPreview } from '../../client/index.ts';
import { WHOSE_ACCOUNTS } from '../../client/toolkit-words.ts';
import { describeBinding } from '../../egress/bindings.ts';
import { withClient } from '../connection.ts';
import { readEnvironmentFile } from '../environment-file.ts';
import { CliError } from '../exit.ts';
import { counted, note } from '../terminal.ts';
import { type OutputOptions, printFacts, printJson } from './output.ts';

type Grants = NonNullable<EnvironmentPreview['grants']>;

/** Past this, a toolkit's tools are only counted. */
const MAX_LISTED_TOOLS = 12;

export async function check(path: string, options: OutputOptions & { all?: boolean }): Promise<void> {
  const { toml } = await readEnvironmentFile(path);
  const preview = await withClient(options, (client) => client.environments.check(toml));
  const { problem, grants } = preview;
  if (options.json) printJson(preview);
  else if (grants) printGrants(grants, options.all === true);
  if (problem) throw new CliError(`${path}${problem.line ? `:${problem.line}` : ''}: ${problem.message}`);
  const missing = grants?.toolchains.filter(({ version }) => version === null).map(({ name }) => name) ?? [];
  const caveat = `, but no session can start until this server has ${missing.join(' and ')}. "tollgate doctor" lists its toolchains`;
  note(`${path} is valid${missing.length > 0 ? caveat : ''}.`);
}

function printGrants(grants: Grants, showsAll: boolean): void {
  const { toolkits, other_toolkits, mcp_servers, hosts, secrets, permissions } = grants;
  const orNone = (lines: string[]): string[] => (lines.length > 0 ? lines : ['none']);
  printFacts({
    Name: grants.name,
    Harness: grants.harness,
    Image: grants.image,
    'Image login': grants.image_secret,
    Repositories: grants.repositories.map(({ name, access }) => `${name}, ${access}`),
    Setup: grants.setup,
    Toolchains: grants.toolchains.map(({ name, version }) => `${name}: ${version ?? 'not on this server'}`),
    Sandbox: grants.keep_alive ? [`kept ${grants.keep_alive}`] : [],
    Secrets: orNone(
      secrets.map(({ name, is_stored, bindings }) =>
        is_stored
          ? `${name}, for ${bindings.map(describeBinding).join(', ') || 'no host'}`
          : `${name} (not stored yet)`,
      ),
    ),
    Hosts: orNone(hosts.map(({ host, reason }) => `${host === '*' ? 'any public host' : host} (${reason})`)),
    Accounts: grants.accounts && WHOSE_ACCOUNTS[grants.accounts],
    Tools: orNone([
      ...toolkits.flatMap((toolkit) => describeToolkit(toolkit, showsAll)),
      ...(other_toolkits ? [describeOthers(other_toolkits)] : []),
    ]),
    'Meta tools': grants.meta_tools,
    'MCP clients':
      grants.daily_tool_call_cap !== null &&
      `${counted(grants.daily_tool_call_cap, 'tool call')} a day for each person`,
    'MCP servers': mcp_servers.map(({ name, url, command }) =>
      url ? `${name}, at ${url}` : `${name}, in the sandbox: ${command}`,
    ),
    'Agent set-up': grants.agent_setup,
    Compute: grants.compute && 'may launch training jobs and deployments',
    Allowed: permissions.allow && (permissions.allow.join(', ') || 'nothing'),
    Denied: permissions.deny?.join(', '),
  });
}

function describeToolkit(
  { slug, tools, tools_left_out, needs_account }: Grants['toolkits'][number],
  showsAll: boolean,
): string[] {
  const isListed = showsAll || tools.length <= MAX_LISTED_TOOLS;
  const waiting = tools.filter(({ needs_approval }) => needs_approval).length;
  const summary = [
    `${slug}: ${tools.length} of ${counted(tools.length + tools_left_out, 'tool')}`,
    waiting > 0 && `${waiting} with approval`,
    needs_account && 'no account yet',
    !isListed && 'listed by --all',
  ];
  const lines = tools.map((tool) => `  ${tool.slug}${tool.needs_approval ? ' (with approval)' : ''}`);
  return [summary.filter(Boolean).join(', '), ...(isListed ? lines : [])];
}

function describeOthers({ slugs, with_tags, without_tags }: NonNullable<Grants['other_toolkits']>): string {
  return [
    `${counted(slugs.length, 'more toolkit')}, wherever an account is connected`,
    with_tags && `only tools tagged ${with_tags.join(' or ')}`,
    without_tags.length > 0 && `none tagged ${without_tags.join(' or ')}`,
  ]
    .filter(Boolean)
    .join('; ');
}
