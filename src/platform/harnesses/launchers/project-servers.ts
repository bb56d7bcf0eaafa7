import type { AgentSetup } from './options.ts';
import { ignore, readOrIgnore, readSettings, type Table, tableOf, takes } from './project.ts';

interface ProjectServer extends Table {
  command: string;
}

/** As in environment.toml. With "__" in its name, a server could pass for another in a rule. */
const SERVER_NAME = /^[A-Za-z0-9-]+(_[A-Za-z0-9-]+)*$/;

/** The servers of .mcp.json, with `${NAME}` and `${NAME:-default}` filled in. */
export function mcpJsonServers(): Table {
  const servers = tableOf(readOrIgnore('.mcp.json', readSettings)?.mcpServers);
  return JSON.parse(JSON.stringify(servers), (_key, value) =>
    typeof value === 'string'
      ? value.replace(
          /\$\{(\w+)(?::-([^}]*))?\}/g,
          (whole, name, usual) => process.env[name] ?? usual ?? whole,
        )
      : value,
  );
}

/** Those of a project's servers that may start. One that has the name of an environment's server gives way to it. */
export function admitServers(
  servers: Table,
  setup: AgentSetup,
  taken: string[],
): Record<string, ProjectServer> {
  const admitted = Object.entries(servers).flatMap(([name, server]) => {
    const { command, args, env, enabled } = tableOf(server);
    const what = `the MCP server "${name}"`;
    if (enabled === false || taken.some((other) => other.toLowerCase() === name.toLowerCase())) return [];
    if (typeof command !== 'string' || !SERVER_NAME.test(name)) ignore(what, 'add it under [[mcp_servers]]');
    else if (takes(setup, 'mcp_servers', what)) return [[name, { command, args, env }]];
    return [];
  });
  return Object.fromEntries(admitted);
}
