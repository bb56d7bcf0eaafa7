import { chmodSync, mkdtempSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { type LauncherOptions, PROJECT_DIR } from './options.ts';

/**
 * A harness runs some programs by itself. If the agent may run no command, none may come from the folder or the home,
 * and git must not start, since its settings can name commands. The environment's own MCP servers keep the whole PATH.
 */
export function avoidProjectPrograms({ hasShell, mcpServers }: LauncherOptions): void {
  if (hasShell) return;
  const { PATH = '' } = process.env;
  for (const server of Object.values<{ command?: string; env?: object }>(mcpServers)) {
    if (server.command) server.env = { PATH, ...server.env };
  }
  const readOnly = PATH.split(':').filter((folder) => !isWritable(folder));
  process.env.PATH = [folderWithFailingGit(), ...readOnly].join(':');
}

function isWritable(folder: string): boolean {
  return [PROJECT_DIR, homedir(), '/tmp'].some((root) => `${resolve(folder)}/`.startsWith(`${root}/`));
}

/** It exits as git does outside a repository. */
function folderWithFailingGit(): string {
  const folder = mkdtempSync('/tmp/no-git-');
  writeFileSync(join(folder, 'git'), '#!/bin/sh\nexit 128\n', { mode: 0o555 });
  chmodSync(folder, 0o555);
  return folder;
}
