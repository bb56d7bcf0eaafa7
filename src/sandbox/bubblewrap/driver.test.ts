import { chmodSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { driverSuite, withDriver } from '../../../test/support/driver-suite.ts';
import { scratchFolder } from '../../../test/support/scratch.ts';
import { limitsSchema } from '../../base/limits.ts';
import { BubblewrapDriver } from './driver.ts';

function createDriver(instanceId) {
  // Deeper than a socket's address can be.
  const dataDir = join(scratchFolder(), 'deep'.repeat(30));
  return { dataDir, driver: new BubblewrapDriver(dataDir, instanceId, limitsSchema.parse({})) };
}

driverSuite(createDriver);

test("has none of the host's homes, system state or network devices", async () => {
  const { dataDir, sh } = await withDriver(createDriver);
  const hidden = [dataDir, homedir(), '/root', '/home', '/var', '/etc/shadow', '/sys'];
  const { stdout } = await sh(`ls -d ${hidden.join(' ')} /usr; tail -n +3 /proc/net/dev | cut -d: -f1`);
  expect(stdout).toMatch(/^\/usr\n +lo\n/);
  expect(stdout).not.toMatch(/eth|ens|enp/);
});

test('shows a host folder read-only, unless it would show the data folder', async () => {
  const { dataDir, spawn, sh } = await withDriver(createDriver);
  const folder = scratchFolder({ tool: 'from the host\n' });
  chmodSync(folder, 0o777);
  const script = `cat ${folder}/tool; touch ${folder}/x || echo unchanged`;
  expect((await sh(script, { hostFolders: [folder] })).stdout).toBe('from the host\nunchanged\n');
  for (const overlapping of ['/', dataDir, join(dataDir, 'volumes')]) {
    await expect(spawn('true', { hostFolders: [overlapping] })).rejects.toThrow('overlaps the data folder');
  }
});
