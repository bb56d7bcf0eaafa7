import { expect, test } from 'vitest';
import { expectPackageInPods, startNosyApp } from '../support/package-in-pods.ts';
import { startWithPods } from '../support/played-pods.ts';

test('a package runs on the Kubernetes driver, under the real runner', async () => {
  const app = await startNosyApp();
  const { cluster, tollgate } = await startWithPods([app]);
  await expectPackageInPods(tollgate, app);
  expect(cluster.pods).toEqual([]);
});
