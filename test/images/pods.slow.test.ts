import { execFile } from 'node:child_process';
import { chmodSync, existsSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { capture } from '../../src/sandbox/capture.ts';
import { scratchFolder } from '../support/scratch.ts';
import { scriptedCluster } from '../support/scripted-cluster.ts';

test("an environment's image is the pod's, with our programs from the claim, once its network is closed", async () => {
  const cluster = await scriptedCluster();
  const reference = `registry.example.com/team/dev@sha256:${'0'.repeat(64)}`;
  const changes = { volume: 'unused', areWritable: true };
  const pod = await cluster.spawn({ image: { reference, changes, volumes: ['/data', '/tmp'] } });
  const { initContainers, containers } = cluster.pods[0].spec;
  const [{ image, command, volumeMounts, securityContext, terminationMessagePath }] = containers;
  expect([image, command[0], securityContext.readOnlyRootFilesystem]).toEqual([
    reference,
    '/.tollgate/bin/bash',
    true,
  ]);
  const fromClaim = volumeMounts.filter(({ name, readOnly }) => name === 'data' && readOnly);
  const sourceOf = (path) =>
    join(cluster.dataDir, fromClaim.find(({ mountPath }) => mountPath === path).subPath);
  expect(readdirSync(join(sourceOf('/.tollgate'), 'bin'))).toEqual(
    expect.arrayContaining(['bash', 'cat', 'node']),
  );
  expect([existsSync(sourceOf('/opt/tollgate/bin/node')), readdirSync(sourceOf('/data'))]).toEqual([
    true,
    [],
  ]);

  // Here nothing keeps the first container from the server's other ports, so it waits until it is killed.
  const [shell, ...words] = initContainers[0].command;
  const [mountPath, , script, server, ...forbidden] = words.splice(3);
  const runner = [process.execPath, script.replace('/run/tollgate', sourceOf('/run/tollgate'))];
  const runFirst = (folder, addresses, timeout) =>
    promisify(execFile)(shell, [...words, folder, ...runner, ...addresses], { timeout });
  const [locked, other] = [join(scratchFolder(), 'locked'), join(scratchFolder(), 'locked')];
  await Promise.all([
    runFirst(locked, [server]),
    expect(runFirst(other, [server, ...forbidden], 700)).rejects.toMatchObject({ killed: true }),
  ]);

  // It also hides the termination log, which is on the node's disk.
  expect(statSync(locked).mode & 0o777).toBe(0);
  for (const folder of [locked, other].filter(existsSync)) chmodSync(folder, 0o700);
  expect(terminationMessagePath).toBe(join(mountPath, ...readdirSync(locked)));
  expect(volumeMounts.at(-1)).toMatchObject({ mountPath, readOnly: true });
  cluster.pods = [];
  (await cluster.runner).control.destroy();
  await capture(pod, '', 0);
});
