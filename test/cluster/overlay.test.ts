import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { codeBlocks } from '../support/cli.ts';
import { scratchFolder } from '../support/scratch.ts';
import { kubectl } from './kubectl.ts';

test("the manual's overlay sets the image, the settings and the storage class", async () => {
  const deploy = scratchFolder({
    'mine/kustomization.yaml': codeBlocks('docs/kubernetes.md', 'yaml')[0],
    'mine/tollgate.toml': 'public_url = "https://mine.example"',
  });
  cpSync('deploy/kubernetes', join(deploy, 'kubernetes'), { recursive: true });
  const manifests = await kubectl('kustomize', join(deploy, 'mine'));
  expect(manifests).toContain('image: registry.example.com/tollgate:0.1.0');
  expect(manifests).toContain('https://mine.example');
  expect(manifests).toContain('storageClassName: shared-files');
});
