import { exec } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { newUser } from '../support/cli.ts';
import { harnessPackage } from '../support/harness-package.ts';
import { startHost } from '../support/hosts.ts';
import { startTollgate } from '../support/server.ts';

test('mcp --as-command connects Claude Code, and leaves no key in the project', async () => {
  const tollgate = await startTollgate();
  const user = newUser({ env: { TOLLGATE_URL: tollgate.url, TOLLGATE_API_KEY: tollgate.key } });
  const { stdout: command } = await user.tollgate(['mcp', '--as-command']);
  const deadEnd = `http://${(await startHost()).address}`;
  const env = {
    PATH: `${harnessPackage('claude-code').programs}:/usr/bin:/bin`,
    HOME: user.home,
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    HTTPS_PROXY: deadEnd,
    NO_PROXY: '127.0.0.1',
  };
  const { stdout } = await promisify(exec)(`${command.trim()} && claude mcp list`, {
    cwd: user.project,
    env,
  });
  expect(stdout).toMatch(/tollgate: .* Connected/);
  expect(readdirSync(user.project)).toEqual([]);
});
