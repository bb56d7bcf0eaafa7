import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join } from 'node:path';

import type { Environment } from '../client/index.ts';

/**
 * The user's own instructions for the environment's harness. Unless the environment takes them, the text stays on
 * this machine, and an empty one tells the server that there are some.
 */
export async function userInstructionsFor({
  harness,
  agent_setup,
}: Environment['config']): Promise<string | undefined> {
  const { CLAUDE_CONFIG_DIR = join(homedir(), '.claude'), CODEX_HOME = join(homedir(), '.codex') } =
    process.env;
  const paths: Record<string, string> = {
    'claude-code': join(CLAUDE_CONFIG_DIR, 'CLAUDE.md'),
    codex: join(CODEX_HOME, 'AGENTS.md'),
    gemini: join(homedir(), '.gemini/GEMINI.md'),
    opencode: join(process.env.XDG_CONFIG_HOME ?? join(homedir(), '.config'), 'opencode/AGENTS.md'),
  };
  const path = paths[harness];
  if (!path) return undefined;
  if (!agent_setup?.user_instructions) return existsSync(path) ? '' : undefined;
  return existsSync(path) ? readFile(path, 'utf8') : undefined;
}
