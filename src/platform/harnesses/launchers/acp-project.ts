import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { McpServers } from '../harness.ts';
import type { AcpOptions } from './acp-client.ts';
import { readOrRefuse, readSettings, type Table, tableOf } from './project.ts';
import { admitServers, mcpJsonServers } from './project-servers.ts';

const STRING_OR_COMMENT = /("(?:\\.|[^"\\])*")|\/\/.*|\/\*[\s\S]*?\*\//g;
const STRING_OR_LAST_COMMA = /("(?:\\.|[^"\\])*")|,(?=\s*[\]}])/g;

export function readOptions<Options extends AcpOptions>(): Options {
  return JSON.parse(readFileSync(join(import.meta.dirname, 'options.json'), 'utf8'));
}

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
export function allServers({ mcpServers, setup }: AcpOptions, own: Table): McpServers {
  const admitted = admitServers({ ...mcpJsonServers(), ...own }, setup, Object.keys(mcpServers));
  const servers = Object.entries(admitted).map(([name, { command, args, env }]) => {
    const variables = Object.entries(tableOf(env)).map(([variable, value]) => [variable, String(value)]);
    return [name, { command, args: textsIn(args), env: Object.fromEntries(variables) }];
  });
  return { ...Object.fromEntries(servers), ...mcpServers };
}
