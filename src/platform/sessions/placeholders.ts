import { readJson } from '../../base/json.ts';
import type { Parts } from '../../base/parts.ts';
import { isAwsCredentials } from '../../credentials/aws.ts';
import { type Binding, BUILT_IN_DOMAIN, bindingFor } from '../../egress/bindings.ts';
import type { BoundSecret } from '../../egress/bound-secrets.ts';
import { newPlaceholder, type PlaceholderShape } from '../../egress/placeholders.ts';
import { mcpPathOf } from '../../engine/tool-sessions/tool-sessions.ts';
import type { EnvironmentConfig } from '../environments/config.ts';
import {
  builtInServers,
  remoteServers,
  stdioServers,
  VERI_HOST,
  VERI_MCP_PATH,
  VERI_SERVER,
  VERI_VARIABLES,
  WORKBENCH_TOOLS,
} from '../environments/mcp-servers.ts';
import type { McpServers } from '../harnesses/harness.ts';
import { type BackendParts, backendOf } from '../integrations/backends.ts';
import { COMPOSIO_SERVER } from '../integrations/tool-backend.ts';
import { AWS_VARIABLES } from '../secrets/aws.ts';
import type { SessionRow } from './rows.ts';
import { sessionKeyPlace } from './session-key.ts';

export type PlaceholderParts = BackendParts & Parts<'secrets'>;

const COMPOSIO_HOST = `${COMPOSIO_SERVER}.${BUILT_IN_DOMAIN}`;
const COMPOSIO_HEADER = 'x-api-key';
const VERI_URL = `https://${VERI_HOST}`;

/** A session's placeholders, by the name of the secret or the MCP server that each stands in for. */
interface Placeholders {
  secrets: Record<string, string>;
  mcp: Record<string, string>;
  /** In the order of the environment's repositories. */
  repositories?: string[] | undefined;
  /** The name of the first secret that holds AWS credentials. */
  aws?: string | undefined;
}

/** A remote MCP server as a session's sandbox reaches it. */
export interface McpServer {
  name: string;
  url: URL;
  /** Undefined if it takes no key. */
  placeholder: string | undefined;
  /** Where the key goes as it is. Undefined for a Bearer token. */
  header?: string | undefined;
  /** The name of the workspace's secret that the placeholder stands for. A built-in server has none. */
  secret?: string | undefined;
}

export const NO_PLACEHOLDERS = JSON.stringify({ secrets: {}, mcp: {} } satisfies Placeholders);

export function newPlaceholders(
  { secrets, tools, mcp_servers, repositories }: EnvironmentConfig,
  shapes: Map<string, PlaceholderShape>,
  bindings: Map<string, Binding[]>,
): Placeholders {
  const keyed = mcp_servers.flatMap(({ name, secret }) => (secret ? [name] : []));
  keyed.push(...builtInServers(tools));
  return {
    secrets: Object.fromEntries(secrets.map((name) => [name, newPlaceholder(shapes.get(name))])),
    mcp: Object.fromEntries(keyed.map((name) => [name, newPlaceholder()])),
    repositories: repositories?.map(() => newPlaceholder()),
    aws: secrets.find((name) => bindings.get(name)?.some(({ aws }) => aws)),
  };
}

export function placeholdersOf(session: SessionRow): Placeholders {
  return readJson(session.placeholders);
}

/** The sandbox's variables that hold placeholders, and the address that goes with the session key's. */
export function grantedVariables(session: SessionRow): Record<string, string> {
  const { secrets, mcp, aws } = placeholdersOf(session);
  const forAws = aws && Object.fromEntries(AWS_VARIABLES.map((name) => [name, secrets[aws] ?? '']));
  const key = session.sealed_session_key && mcp[VERI_SERVER];
  return { ...secrets, ...forAws, ...(key && { [VERI_VARIABLES.url]: VERI_URL, [VERI_VARIABLES.key]: key }) };
}

/** The environment in force. With the workbench off, its permissions deny the workbench's tools. */
export function environmentOf(session: Pick<SessionRow, 'environment'>): EnvironmentConfig {
  const config: EnvironmentConfig = readJson(session.environment);
  const { tools, permissions } = config;
  if (!tools?.composio || tools.composio.workbench === true) return config;
  const workbench = WORKBENCH_TOOLS.map((tool) => `mcp__${COMPOSIO_SERVER}__${tool}`);
  const deny = [...new Set([...(permissions.deny ?? []), ...workbench])];
  return { ...config, permissions: { ...permissions, deny } };
}

export function mcpServersOf(session: SessionRow): McpServer[] {
  const placeholders = new Map(Object.entries(placeholdersOf(session).mcp));
  const composio = session.tool_session_id && {
    name: COMPOSIO_SERVER,
    url: session.hosted_mcp_url ?? `https://${COMPOSIO_HOST}${mcpPathOf(session.tool_session_id)}`,
    header: COMPOSIO_HEADER,
  };
  const veri = session.sealed_session_key && { name: VERI_SERVER, url: VERI_URL + VERI_MCP_PATH };
  const builtIn = [composio, veri].flatMap((server) => server || []);
  return [...builtIn, ...remoteServers(environmentOf(session).mcp_servers)].map((server) => ({
    ...server,
    url: new URL(server.url),
    placeholder: placeholders.get(server.name),
  }));
}

/** The sandbox's side of its MCP servers, in Claude Code's format. */
export function mcpConfigOf(session: SessionRow): { mcpServers: McpServers } {
  const entries = mcpServersOf(session).map(({ name, url, header, placeholder }) => {
    const key = header ? { [header]: placeholder } : { Authorization: `Bearer ${placeholder}` };
    return [name, { type: 'http', url: url.href, headers: placeholder ? key : {} }];
  });
  const { mcp_servers, env } = environmentOf(session);
  const inside = stdioServers(mcp_servers, { ...env, ...grantedVariables(session) });
  return { mcpServers: Object.fromEntries([...entries, ...inside]) };
}

/** The proxy's side: what each placeholder stands for, and where. */
export async function boundSecretsOf(parts: PlaceholderParts, session: SessionRow): Promise<BoundSecret[]> {
  const { secrets, vault } = parts;
  const variables = Object.entries(placeholdersOf(session).secrets);
  const servers = mcpServersOf(session);
  const names = [...variables.map(([name]) => name), ...servers.flatMap(({ secret }) => secret ?? [])];
  const opened = await secrets.open(session.workspace_id, names);

  const credentials = variables.flatMap(([name, placeholder]): BoundSecret[] => {
    const secret = opened.get(name);
    return secret ? [{ ...secret, placeholder }] : [];
  });
  for (const { name, url, header, placeholder, secret } of servers) {
    if (!placeholder) continue;
    const binding = { placeholder, bindings: [bindingFor(url, header)], mcpServer: name };
    const own = secret && opened.get(secret);
    // The secret may have been set to AWS credentials since, and those are never sent.
    if (own && !isAwsCredentials(own.value)) credentials.push({ ...own, ...binding });
    else if (!secret && name === VERI_SERVER && session.sealed_session_key) {
      const value = vault.open(session.sealed_session_key, sessionKeyPlace(session.id));
      // The same placeholder opens the REST routes.
      credentials.push({ name, value, isBuiltIn: true, ...binding, bindings: [{ host: VERI_HOST }] });
    } else if (!secret && name === COMPOSIO_SERVER) {
      const value = backendOf(parts, session).keyOf(session);
      credentials.push({ name, value, isBuiltIn: true, ...binding });
    }
  }
  return credentials;
}
