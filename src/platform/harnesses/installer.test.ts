import { expect, onTestFinished, test, vi } from 'vitest';
import { startHost } from '../../../test/support/hosts.ts';
import { scratchFolder } from '../../../test/support/scratch.ts';
import { HarnessInstaller } from './installer.ts';

test("npm gets the operator's settings, and none of Tollgate's secrets", async () => {
  const registry = await startHost(undefined, (_request, response) => response.writeHead(404).end());
  vi.stubEnv('npm_config_registry', `http://${registry.address}`);
  vi.stubEnv('npm_config_userconfig', '/dev/null');
  // npm fills in the variables that it has.
  vi.stubEnv(
    'npm_config_user_agent',
    ['OPERATORS', 'TOLLGATE_DATABASE_URL'].map((name) => `\${${name}}`).join(' '),
  );
  vi.stubEnv('OPERATORS', 'operators-setting');
  vi.stubEnv('TOLLGATE_DATABASE_URL', 'postgres://tollgate:its-password@db.test/tollgate');
  onTestFinished(() => void vi.unstubAllEnvs());
  await expect(new HarnessInstaller(scratchFolder()).install('codex')).rejects.toThrow('npm could not fetch');
  const seen = registry.requests[0].headers['user-agent'];
  expect(['operators-setting', 'its-password'].map((text) => seen.includes(text))).toEqual([true, false]);
});
