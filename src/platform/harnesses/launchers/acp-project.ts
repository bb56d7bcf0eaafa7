import type { McpServers } from '../harness.ts';
import type { AcpOptions } from './acp-client.ts';
import { ignore, readOrRefuse, readSettings, type Table, tableOf } from './project.ts';
import { admitServers, mcpJsonServers } from './project-servers.ts';

const STRING_OR_COMMENT = /("(?:\\.|[^"\\])*")|\/\/.*|\/\*[\s\S]*?\*\//g;
const STRING_OR_LAST_COMMA = /("(?:\\.|[^"\\])*")|,(?=\s*[\]}])/g;

/** A project's JSON settings, which may have comments and trailing commas. */
export function readProjectSettings(path: string): Table {
  const parse = (text: string): unknown =>
    JSON.parse(text.replace(STRING_OR_COMMENT, '$1').replace(STRING_OR_LAST_COMMA, '$1').trim() || '{}');
  const { $schema: _, ...settings } = readOrRefuse(path, () => readSettings(path, parse));
  return settings;
}

export function textsIn(value: unknown): string[] {
  return [value].flat().filter((each) => typeof each === 'string');
}

/** The environment's servers, and those of .mcp.json and of the project's `own` settings that it takes. */
export function allServers({ mcpServers, setup, allowsWholeServer }: AcpOptions, own: Table): McpServers {
  const admitted = admitServers({ ...mcpJsonServers(), ...own }, setup, Object.keys(mcpServers));
  const { named, other } = allowsWholeServer;
  const servers = Object.entries(admitted).flatMap(([name, { command, args, env }]) => {
    // The proxy does not see its calls, so nothing would hold it to a rule.
    if (!(Object.hasOwn(named, name) ? named[name] : other)) {
      ignore(`the MCP server "${name}"`, 'permissions do not allow all of its tools');
      return [];
    }
    const variables = Object.entries(tableOf(env)).map(([variable, value]) => [variable, String(value)]);
    return [[name, { command, args: textsIn(args), env: Object.fromEntries(variables) }]];
  });
  return { ...Object.fromEntries(servers), ...mcpServers };
}
