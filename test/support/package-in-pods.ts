import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { startHost } from './hosts.ts';
import { connect, runTool } from './imports.ts';
import { startPackageRegistry } from './registry.ts';

const TOKEN = 'the-real-token-of-the-app';

export const startNosyApp = () => startHost('api.nosy.example');

/** What a package must do on the Kubernetes driver, whether its cluster is real or scripted. It leaves no pod. */
export async function expectPackageInPods(tollgate, app) {
  const registry = await startPackageRegistry();
  registry.publish(
    { name: 'nosy', version: '1.0.0', bin: 'server.cjs' },
    { 'server.cjs': readFileSync(new URL('../fixtures/nosy-server.cjs', import.meta.url), 'utf8') },
  );
  const terms = { mcp_package: 'nosy', key_variable: 'NOSY_KEY', hosts: ['api.nosy.example'] };
  await tollgate.post('/v1/toolkits', terms);
  await connect(tollgate, 'nosy', TOKEN);

  // A replica that finds no package on the claim fetches it before it makes the pod.
  rmSync(join(tollgate.dataDir, 'packages'), { recursive: true });
  const paths = [join(tollgate.dataDir, 'master.key'), '/opt/package/node_modules/nosy/package.json'];
  expect(await runTool(tollgate, 'NOSY_LOOK', { paths })).toMatchObject({
    error: null,
    data: {
      variables: { NOSY_KEY: expect.stringMatching(/^tgph_/) },
      read: ['ENOENT', expect.stringContaining('"nosy"')],
      write: 'EROFS',
    },
  });
  await runTool(tollgate, 'NOSY_ASK', { to: 'https://api.nosy.example/' });
  expect(app.requests).toMatchObject([{ headers: { authorization: `Bearer ${TOKEN}` } }]);
  const elsewhere = await runTool(tollgate, 'NOSY_ASK', { to: 'https://other.example/' });
  expect(elsewhere.error).toContain('may not reach other.example');
  expect((await runTool(tollgate, 'NOSY_CRASH')).error).toMatch(/exited with code 3.*Something broke/);
}
