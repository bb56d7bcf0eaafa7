import { mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, relative } from 'node:path';
import { ROOT } from '../../scripts/cluster/layout.ts';
import { kubectl, provideVolume } from './kubectl.ts';

/** Applies deploy/kubernetes through an overlay, as a user does. Returns the folder behind the claim. */
export async function applyManifests(namespace, overlay, files = {}) {
  await kubectl('delete', 'namespace', namespace, '--ignore-not-found');
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'overlay-')));
  const kustomization = {
    namespace,
    resources: [relative(folder, join(ROOT, 'deploy/kubernetes'))],
    ...overlay,
  };
  try {
    for (const [name, content] of Object.entries({
      ...files,
      'kustomization.yaml': JSON.stringify(kustomization),
    })) {
      writeFileSync(join(folder, name), content);
    }
    const dataDir = await provideVolume(namespace, 'tollgate-data');
    await kubectl('apply', '--warnings-as-errors', '--kustomize', folder);
    return dataDir;
  } finally {
    rmSync(folder, { recursive: true });
  }
}

export async function podsOf(namespace, component) {
  const selector = `--selector=app.kubernetes.io/component=${component}`;
  return JSON.parse(await kubectl('get', 'pods', '--namespace', namespace, selector, '--output=json')).items;
}
