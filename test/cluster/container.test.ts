import { chownSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, onTestFinished, test } from 'vitest';
import { IMAGES } from '../../scripts/cluster/layout.ts';
import { apiFor } from '../support/api.ts';
import { codeBlocks } from '../support/cli.ts';
import { launchRegistry } from '../support/image-registry.ts';
import { scratchFolder } from '../support/scratch.ts';
import { newVisitor } from '../support/visitor.ts';
import { exposed } from './installation.ts';
import { run } from './kubectl.ts';

const [, START, LOOK, INIT] = codeBlocks('docs/docker.md', 'sh');
const URL = 'http://127.0.0.1:4700';

/** Podman takes Docker's command lines. */
const typed = (script) => run('sh', ['-ec', `docker() { podman --runtime runc "$@"; }\n${script}`]);

beforeAll(() =>
  typed(`ctr --namespace k8s.io images export - ${IMAGES.server} | docker load --quiet
    docker tag ${IMAGES.server} tollgate`),
);

const untilHealthy = () => expect.poll(() => typed('docker healthcheck run tollgate')).toBe('');

async function start(command) {
  onTestFinished(() => typed('docker rm --force --time 0 tollgate; docker volume rm tollgate'));
  await typed(command);
  await untilHealthy();
  return apiFor(URL, await typed('docker exec tollgate cat /data/operator.key'));
}

test("the manual's commands give a server whose sessions are sandboxed, and outlast its container", async () => {
  const api = await start(START);
  expect(await typed(LOOK)).toMatch(/✓ isolation.*\ntg_\w+$/s);
  const visitor = newVisitor();
  await visitor.post(await visitor.open(URL), { key: api.key });
  expect((await visitor.open(URL)).text).toMatch(/<script[^>]+assets\//);
  expect(await api.get('/api/v3.1/toolkits/stripe')).toMatchObject({ slug: 'stripe' });

  const session = await api.newSession();
  const { stdout } =
    await session.sh(`echo kept >note; ls /data /app; hostname; ls /proc/sys/net/ipv4/conf | xargs
    node -p 1; python3 -c 'print(2)'; git init -q && echo 3`);
  expect(stdout).toBe('sandbox\nall default lo\n1\n2\n3\n');
  expect(await session.curl('https://elsewhere.example')).toMatchObject({ status: 403 });

  const project = scratchFolder();
  chownSync(project, 1000, 1000);
  await typed(`cd ${project}; export TOLLGATE_API_KEY=${api.key}; ${INIT.replace('--tty', '')}`);
  expect(existsSync(join(project, 'environment.toml'))).toBe(true);

  await typed('docker stop tollgate');
  expect(await typed('docker inspect --type container --format {{.State.ExitCode}} tollgate')).toBe('0');
  await typed(`docker rm tollgate; ${START}`);
  await untilHealthy();
  expect(await session.sh('cat note')).toMatchObject({ stdout: 'kept\n' });
});

test("it unpacks an environment's image, and runs a setup in it", async () => {
  const registry = await launchRegistry({ isOnPort: true });
  onTestFinished(registry.stop);
  await registry.push('team/dev:1');
  const api = await start(START);
  const setting = `outbound.connect_to = { "${registry.address}" = "${await exposed(registry.address)}" }`;
  await typed(`echo '${setting}' | docker exec --interactive tollgate tee /data/tollgate.toml
    docker stop tollgate; docker rm tollgate; ${START}`);
  await untilHealthy();
  const session = await api.newSession({
    image: `${registry.address}/team/dev:1`,
    setup: ['ls /bin/busybox >/etc/made'],
  });
  expect(await session.sh('cat /etc/made')).toMatchObject({ stdout: '/bin/busybox\n' });
});

test.each(['seccomp', 'systempaths'])(
  'without %s=unconfined, it serves and refuses sessions',
  async (option) => {
    const api = await start(START.replace(`--security-opt ${option}=unconfined`, ''));
    await expect(api.newSession()).rejects.toThrow(/sandbox_unavailable.*could not isolate/);
  },
);
