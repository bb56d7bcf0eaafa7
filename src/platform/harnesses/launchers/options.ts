// This folder's files run in the sandbox, since only a sandbox may open the project's files. They import only from
// Node, from smol-toml and from each other.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';

/** The `[agent_setup]` table of environment.toml. */
export interface AgentSetup {
  hooks?: boolean | undefined;
  mcp_servers?: boolean | undefined;
  user_instructions?: boolean | undefined;
}

export interface LauncherOptions {
  program: string;
  conversationId: string;
  setup: AgentSetup;
  /** Whether the permissions let any command run. */
  hasShell: boolean;
  mcpServers: Record<string, object>;
}

export const PROJECT_DIR = '/workspace';

/** Empty if the user has instructions that the environment does not take. */
export const USER_INSTRUCTIONS_UNDER_ETC = 'tollgate/user-instructions.md';

/** The exit code of a launcher that could not read one of the project's settings files. */
export const UNREADABLE_SETUP = 78;

export function readOptions<Options>(): Options {
  return JSON.parse(readFileSync(join(import.meta.dirname, 'options.json'), 'utf8'));
}
