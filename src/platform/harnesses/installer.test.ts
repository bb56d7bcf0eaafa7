import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { scratchFolder } from '../../../test/support/scratch.ts';
import { HarnessInstaller } from './installer.ts';

test("npm gets the operator's settings, and none of Tollgate's secrets", async () => {
  const folder = scratchFolder();
  writeFileSync(join(folder, 'npm'), `#!/bin/sh\nexport -p > ${folder}/seen\nexit 1\n`, { mode: 0o755 });
  vi.stubEnv('PATH', folder);
  vi.stubEnv('npm_config_fund', 'operators-setting');
  vi.stubEnv('TOLLGATE_DATABASE_URL', 'postgres://tollgate:its-password@db.test/tollgate');
  onTestFinished(() => void vi.unstubAllEnvs());
  await expect(new HarnessInstaller(folder).install('codex')).rejects.toThrow('npm could not fetch');
  const seen = readFileSync(join(folder, 'seen'), 'utf8');
  expect(['operators-setting', 'its-password'].map((text) => seen.includes(text))).toEqual([true, false]);
});
