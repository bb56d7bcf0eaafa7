import { z } from 'zod';
import { invalidField, TollgateError } from '../../base/errors.ts';
import { endpointOf, formatEndpoint } from '../../base/hosts.ts';
import type { Outbound } from '../../base/outbound/outbound.ts';
import {
  BUILT_IN_DOMAIN,
  bindingFor,
  bindingSchema,
  credentialHeader,
  isBuiltInHost,
} from '../../egress/bindings.ts';
import type { StdioMcpServer } from '../harnesses/harness.ts';
import { toolSettingsSchema } from '../integrations/tool-settings.ts';
import { variableName } from '../secrets/secrets.ts';
import { processText, variableValue } from './process-text.ts';
import type { Variables } from './runtimes.ts';

/** One `[[mcp_servers]]` table of environment.toml. */
export const mcpServerSchema = z.strictObject({
  // In a rule, "__" ends the server's name.
  name: z
    .string()
    .max(40)
    .regex(/^[A-Za-z0-9-]+(_[A-Za-z0-9-]+)*$/, 'must be letters, digits, "-" and single "_" between them.')
    .describe('What rules call it, as in mcp__NAME__*'),
  url: z
    .string()
    .trim()
    .max(2000)
    .refine(
      isServerUrl,
      'must be the URL of a streamable-HTTP server, such as "https://mcp.example.com/mcp", with no password.',
    )
    .optional()
    .describe('The address of a remote server, the only one that gets its secret'),
  secret: variableName.optional().describe('The name of a secret. It is sent as a Bearer token'),
  header: credentialHeader.optional().describe("Sends the secret's raw value in this header instead"),
  command: z
    .string({ error: 'must be one program, such as "npx". Put its arguments in args.' })
    .pipe(processText.min(1))
    .optional()
    .describe(
      'In place of url: a program that runs in the sandbox, and speaks MCP on standard input and output',
    ),
  args: z.array(processText).max(1000).optional().describe("The program's arguments"),
  env: z
    .record(variableName, variableValue)
    .optional()
    .describe(
      "Variables besides the sandbox's own. Each can name one of those, such as a secret, in a dollar sign and braces",
    ),
});

export type McpServerConfig = z.output<typeof mcpServerSchema>;

/** Those that the proxy stands in front of. */
export function remoteServers(servers: McpServerConfig[]): (McpServerConfig & { url: string })[] {
  return servers.flatMap(({ url, ...server }) => (url ? { ...server, url } : []));
}

/** Those that run in the sandbox, by name. Each `${NAME}` that is one of `variables` gets its value. */
export function stdioServers(servers: McpServerConfig[], variables: Variables): [string, StdioMcpServer][] {
  const expand = (text: Variables[string]): string =>
    String(text).replace(/\$\{(\w+)\}/g, (whole, name) =>
      Object.hasOwn(variables, name) ? String(variables[name]) : whole,
    );
  return servers.flatMap(({ name, command, args = [], env = {} }) => {
    if (!command) return [];
    const own = Object.entries(env).map(([variable, value]) => [variable, expand(value)]);
    return [[name, { command, args: args.map(expand), env: Object.fromEntries(own) }]];
  });
}

export const WORKBENCH_TOOLS = ['COMPOSIO_REMOTE_WORKBENCH', 'COMPOSIO_REMOTE_BASH_TOOL'];

/** The name under which the harness sees Tollgate's own compute. */
export const VERI_SERVER = 'veri';
/** The name under which a sandbox with `tools.veri` reaches this server. */
export const VERI_HOST = `${VERI_SERVER}.${BUILT_IN_DOMAIN}`;
export const VERI_MCP_PATH = '/mcp';
export const VERI_VARIABLES = { url: 'VERI_API_URL', key: 'VERI_API_KEY' } as const;

/** The `[tools]` table of environment.toml. */
export const toolsSchema = z.strictObject({
  veri: z.boolean().optional().describe('Lets the agent launch training jobs and deployments'),
  composio: toolSettingsSchema.optional().describe('Tools in connected apps'),
});

type ToolsConfig = z.output<typeof toolsSchema>;

/** The names of the built-in servers that are on. Each is its key under `[tools]`. */
export function builtInServers(tools: ToolsConfig | undefined): string[] {
  return Object.entries(tools ?? {}).flatMap(([name, isOn]) => (isOn ? [name] : []));
}

export function checkMcpServers(servers: McpServerConfig[], reserved: string[], outbound: Outbound): void {
  for (const [index, server] of servers.entries()) {
    const { name, url, secret, header } = server;
    const place = `mcp_servers[${index}]`;
    if (reserved.includes(name.toLowerCase())) {
      throw new TollgateError(
        'reserved_mcp_server_name',
        `${place}.name is "${name}", which is reserved while tools.${name.toLowerCase()} is on. Choose another name.`,
        { param: `${place}.name` },
      );
    }
    if (servers.findIndex((other) => other.name === name) < index) {
      throw invalidField(`${place}.name`, `is "${name}", as an earlier server's is. Choose another name.`);
    }
    checkKind(server, place);
    if (!url) continue;
    if (header && !secret) {
      throw invalidField(`${place}.header`, 'has no effect without a secret. Add secret, or remove header.');
    }
    const address = new URL(url);
    const endpoint = endpointOf(address);
    if (secret && address.protocol === 'http:' && !outbound.allowsPrivate(endpoint)) {
      throw invalidField(
        `${place}.url`,
        `would carry ${secret} over plain HTTP. Use https, or have the operator list "${formatEndpoint(endpoint)}" under outbound.allow_private.`,
      );
    }
  }
}

function checkKind(server: McpServerConfig, place: string): void {
  if (!server.url && !server.command) {
    throw invalidField(
      `${place}.url`,
      'is missing. Add it, or command for a program that runs in the sandbox.',
    );
  }
  const stray = (server.url ? (['command', 'args', 'env'] as const) : (['secret', 'header'] as const)).find(
    (key) => server[key],
  );
  if (!stray) return;
  throw invalidField(
    `${place}.${stray}`,
    server.url
      ? 'has no effect beside url. Remove one of them.'
      : "has no effect beside command. List the secret under the environment's secrets, and the program gets it as a variable.",
  );
}

function isServerUrl(text: string): boolean {
  const url = /^https?:\/\/[^\s#*]+$/i.test(text) && URL.parse(text);
  if (!url || url.username || url.password || isBuiltInHost(endpointOf(url).host)) return false;
  return bindingSchema.safeParse(bindingFor(url)).success;
}
