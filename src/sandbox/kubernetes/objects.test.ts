import { expect, test } from 'vitest';
import { scratchFolder } from '../../../test/support/scratch.ts';
import { startTollgate } from '../../../test/support/server.ts';
import { Volumes } from '../volumes.ts';
import { stageFiles } from './files.ts';
import { objectOf } from './objects.ts';
import { kubernetesSchema } from './settings.ts';

const GPUS = [
  { type: 'L4', count: 2, node_selector: { gpu: 'l4' } },
  { type: 'H100', count: 6, per_node: 3, node_selector: { gpu: 'h100' } },
];

const planWith = (settings, plan) => ({
  name: 'name',
  instanceId: 'inst_1',
  server: { metadata: { name: 'server', uid: 'uid' }, spec: { containers: [{ image: 'own' }] } },
  settings: kubernetesSchema.parse(settings),
  memoryBytes: 2 ** 30,
  mounts: [],
  ...plan,
});

test("a pod has no privilege and no token, and takes the operator's placement", () => {
  const tolerations = [{ key: 'sandboxes', operator: 'Exists' }];
  const { spec } = objectOf(planWith({ runtime_class: 'gvisor', node_selector: { pool: 'a' }, tolerations }));
  expect(spec).toMatchObject({
    automountServiceAccountToken: false,
    enableServiceLinks: false,
    dnsPolicy: 'None',
    runtimeClassName: 'gvisor',
    nodeSelector: { pool: 'a' },
    tolerations,
    securityContext: { runAsNonRoot: true, seccompProfile: { type: 'RuntimeDefault' } },
  });
  expect(spec.containers).toMatchObject([
    {
      image: 'own',
      env: [{ name: 'NVIDIA_VISIBLE_DEVICES', value: 'void' }],
      securityContext: {
        allowPrivilegeEscalation: false,
        readOnlyRootFilesystem: true,
        capabilities: { drop: ['ALL'] },
      },
    },
  ]);
});

test.each([
  ['job', { kind: 'Job', spec: { backoffLimit: 0 } }],
  ['deployment', { kind: 'Deployment', spec: { replicas: 1 } }],
])("a %s asks for its GPUs on their nodes, in the workloads' image", (workload, expected) => {
  const object = objectOf(
    planWith({ image: 'small', workload_image: 'cuda', gpus: GPUS }, { workload, gpus: [2, 5] }),
  );
  expect(object).toMatchObject(expected);
  expect(object.spec.template.spec).toMatchObject({
    nodeSelector: { gpu: 'h100' },
    containers: [{ image: 'cuda', env: [], resources: { limits: { 'nvidia.com/gpu': '2' } } }],
  });
});

test('nothing outside the data folder can be mounted, nor its keys or all its volumes, nor what is missing', async () => {
  const dataDir = scratchFolder({ 'master.key': '' });
  const folders = () => ({
    dataDir,
    scratch: `${dataDir}/run/${Math.random()}`,
    volumes: new Volumes(dataDir),
  });
  for (const spec of [
    { programs: { sh: '/bin/sh' } },
    { programs: { all: dataDir } },
    { volumes: { '/a': 'none' } },
  ]) {
    await expect(stageFiles(spec, {}, folders())).rejects.toThrow('The data folder has nothing to put at');
  }
  for (const id of ['', '.', '..', '../master.key']) {
    await expect(stageFiles({ volumes: { '/a': id } }, {}, folders())).rejects.toThrow(
      'not the id of a volume',
    );
  }
});

test("outside a cluster, sessions are refused with the cause, and the catalog is the operator's", async () => {
  const tollgate = await startTollgate({
    config: { sandbox: { driver: 'kubernetes', kubernetes: { gpus: GPUS } } },
  });
  await expect(tollgate.newSession()).rejects.toThrow('not in a Kubernetes pod');
  const { catalog } = await tollgate.get('/v1/gpu/catalog');
  expect(catalog.map(({ gpu_type, node_counts }) => [gpu_type, node_counts])).toEqual([
    ['cpu', [1]],
    ['L4', [1]],
    ['H100', [1, 2, 3]],
  ]);
});

test('two kinds of GPU cannot share a name', () => {
  expect(() => kubernetesSchema.parse({ gpus: [GPUS[0], { ...GPUS[1], type: 'l4' }] })).toThrow(
    'of their own',
  );
});
