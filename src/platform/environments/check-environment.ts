import { invalidField, TollgateError } from '../../base/errors.ts';
import { type Endpoint, endpointOf, hostMatcher, parseAuthority, WEB_PORTS } from '../../base/hosts.ts';
import { didYouMean } from '../../base/nearest.ts';
import type { Parts } from '../../base/parts.ts';
import { refuseKnownValues } from '../../credentials/known-values/refuse.ts';
import type { Binding } from '../../egress/bindings.ts';
import { HARNESSES } from '../harnesses/index.ts';
import { limitsMcpServer, parseMcpRule } from '../harnesses/permissions.ts';
import { type BackendParts, currentBackend } from '../integrations/backends.ts';
import { checkToolRule } from '../integrations/checks.ts';
import { requireAgentTools } from '../integrations/settings.ts';
import { AWS_VARIABLES } from '../secrets/aws.ts';
import { checkAgentSetup } from './agent-setup.ts';
import type { EnvironmentConfig } from './config.ts';
import {
  builtInServers,
  checkMcpServers,
  remoteServers,
  VERI_SERVER,
  VERI_VARIABLES,
} from './mcp-servers.ts';
import { checkRepositories } from './repositories.ts';

export type CheckEnvironmentParts = BackendParts &
  Parts<'hasAgentTools' | 'knownValues' | 'secrets' | 'veriTools'>;

/** Checks what the schema cannot: that all it names exists, and that each setting can take effect. */
export async function checkEnvironment(
  parts: CheckEnvironmentParts,
  workspaceId: string,
  config: EnvironmentConfig,
  { isSaved = false } = {},
): Promise<void> {
  await refuseKnownValues(parts, workspaceId, config);
  if (config.tools) requireAgentTools(parts);
  const composio = config.tools?.composio;
  const checkComposioRule = composio && (await currentBackend(parts).check(workspaceId, composio, isSaved));
  const builtIn = builtInServers(config.tools);
  checkMcpServers(config.mcp_servers, builtIn, parts.outbound);
  const servers = [...builtIn, ...config.mcp_servers.map(({ name }) => name)];
  HARNESSES[config.harness].check(config);
  for (const list of ['allow', 'deny'] as const) {
    for (const rule of config.permissions[list] ?? []) {
      checkComposioRule?.(rule, `permissions.${list}`);
      if (config.tools?.veri) checkToolRule(VERI_SERVER, parts.veriTools, rule, `permissions.${list}`);
      checkMcpRule(config.agent_setup?.mcp_servers ? undefined : servers, rule, `permissions.${list}`);
    }
  }
  if ((config.run_timeout_minutes ?? 0) > parts.limits.run_minutes) {
    throw invalidField(
      'run_timeout_minutes',
      `must be at most ${parts.limits.run_minutes}, unless the operator raises limits.run_minutes.`,
    );
  }
  checkAgentSetup(HARNESSES[config.harness], config.permissions, config.agent_setup);
  checkStdioRules(config);
  if (config.image && config.toolchains?.length) {
    throw invalidField('toolchains', 'cannot go with an image, which brings its own. Remove one of the two.');
  }
  if ((config.keep_alive_minutes ?? 0) > parts.limits.keep_alive_minutes) {
    throw invalidField(
      'keep_alive_minutes',
      `must be at most ${parts.limits.keep_alive_minutes}, unless the operator raises limits.keep_alive_minutes.`,
    );
  }
  checkVeriVariables(config);
  const bindings = await parts.secrets.bindings(workspaceId);
  checkRepositories(parts, bindings, config.repositories);
  checkSecrets(config, [...bindings.keys()]);
  checkAwsSecrets(config, bindings);
  checkTunnel(config, bindings);
}

/** `servers` is undefined if the project can add its own. */
function checkMcpRule(servers: string[] | undefined, text: string, param: string): void {
  const rule = parseMcpRule(text);
  if (!rule) return;
  if (servers && !servers.includes(rule.server)) {
    const fix = didYouMean(rule.server, servers) || ' Remove the rule.';
    throw invalidField(
      param,
      `has "${text}", but this environment has no MCP server "${rule.server}".${fix}`,
    );
  }
  if (rule.tool !== undefined && !/^[\w-]+$/.test(rule.tool)) {
    throw invalidField(
      param,
      `has "${text}", which would match no tool. Name one tool in full, or all of them with "mcp__${rule.server}__*".`,
    );
  }
}

function checkStdioRules({ harness, mcp_servers, permissions }: EnvironmentConfig): void {
  const limited = mcp_servers.find(({ name, command }) => command && limitsMcpServer(permissions, name));
  if (!limited || HARNESSES[harness].appliesMcpRules) return;
  throw invalidField(
    'permissions',
    `limits the tools of "${limited.name}", which runs in the sandbox, where the harness "${harness}" cannot be held to that. Allow all of mcp__${limited.name}__*, or remove the server.`,
  );
}

function checkVeriVariables({ tools, secrets, env }: EnvironmentConfig): void {
  if (!tools?.veri) return;
  for (const name of Object.values(VERI_VARIABLES)) {
    if (Object.hasOwn(env, name)) throw invalidField(`env.${name}`, 'is set by tools.veri. Remove it.');
    if (secrets.includes(name))
      throw invalidField('secrets', `has ${name}, which tools.veri sets. Remove it.`);
  }
}

function checkSecrets(
  { secrets, env, mcp_servers, image, image_secret, repositories = [] }: EnvironmentConfig,
  stored: string[],
): void {
  if (image_secret && !image)
    throw invalidField('image_secret', 'is for an image, and there is none. Remove it.');
  const clash = secrets.find((name) => Object.hasOwn(env, name));
  if (clash) throw invalidField(`env.${clash}`, 'is also listed under secrets. Remove it from env.');

  const wanted = [
    ...secrets.map((name) => ({ name, param: 'secrets' })),
    { name: image_secret, param: 'image_secret' },
    ...repositories.map(({ secret }, index) => ({ name: secret, param: `repositories[${index}].secret` })),
    ...mcp_servers.map(({ secret }, index) => ({ name: secret, param: `mcp_servers[${index}].secret` })),
  ];
  const missing = wanted.find(({ name }) => name !== undefined && !stored.includes(name));
  if (!missing) return;
  const { name, param } = missing;
  const unused = stored.filter((other) => !wanted.some((each) => each.name === other));
  const others = unused.length > 0 ? ` (It has: ${unused.slice(0, 10).join(', ')}.)` : '';
  throw new TollgateError(
    'missing_secret',
    `${param} lists ${name}, which this workspace does not have.${others} Add it with: tollgate secrets set ${name}`,
    { param },
  );
}

function checkAwsSecrets(
  { secrets, env, mcp_servers }: EnvironmentConfig,
  stored: Map<string, Binding[]>,
): void {
  const isAws = (name = ''): boolean => stored.get(name)?.some(({ aws }) => aws) ?? false;
  const index = mcp_servers.findIndex(({ secret }) => isAws(secret));
  if (index >= 0) {
    throw invalidField(
      `mcp_servers[${index}].secret`,
      'holds AWS credentials, which are never sent as a token. Name another secret.',
    );
  }
  const aws = secrets.find(isAws);
  const clash = AWS_VARIABLES.find((name) => Object.hasOwn(env, name));
  if (aws && clash) throw invalidField(`env.${clash}`, `is set by the secret ${aws}. Remove it.`);
}

/** Refuses a `network.tunnel` entry that could not take effect. `stored` has the bindings of each secret. */
function checkTunnel(
  { network, secrets, mcp_servers }: EnvironmentConfig,
  stored: Map<string, Binding[]>,
): void {
  const param = 'network.tunnel';
  const bindings = secrets.flatMap((name) => stored.get(name) ?? []);
  const allowed = network.allow.map((pattern) => hostMatcher(pattern, WEB_PORTS));
  const opened = [
    ...bindings.map(({ host }) => hostMatcher(host, [443])),
    ...remoteServers(mcp_servers).map(({ url }) => {
      const { host, port } = endpointOf(new URL(url));
      return hostMatcher(`${host}:${port}`, []);
    }),
  ];
  for (const pattern of network.tunnel) {
    const sample = sampleOf(pattern);
    if (!network.allow.includes('*') && !allowed.some((matches) => matches(sample))) {
      throw invalidField(param, `has "${pattern}", which network.allow does not cover. Add it there too.`);
    }
    if (opened.some((matches) => matches(sample))) {
      throw invalidField(
        param,
        `has "${pattern}", but the proxy must open the connections to an MCP server or a secret's host. Remove it.`,
      );
    }
  }
}

/** An endpoint that only a pattern at least as wide as this one matches. */
function sampleOf(pattern: string): Endpoint {
  const wildcard = pattern.startsWith('*.') ? '*.' : '';
  const { host = '', port = 443 } = parseAuthority(pattern.slice(wildcard.length)) ?? {};
  return { host: wildcard + host, port };
}
