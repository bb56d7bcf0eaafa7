import { hash } from 'node:crypto';
import { globSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { gunzipSync } from 'node:zlib';
import { expect, onTestFinished, test } from 'vitest';
import { Tollgate } from '../../src/client/index.ts';
import { startGitea } from '../support/gitea.ts';
import { startHost, startTlsFront } from '../support/hosts.ts';
import { busyboxLayer, launchRegistry } from '../support/image-registry.ts';
import { repository, sessionOn } from '../support/projects.ts';
import { install, NAMESPACE } from './installation.ts';
import { podsOf } from './manifests.ts';

const ECHO_SERVER = `node -e 'net.createServer({ allowHalfOpen: true }, (c) => c.pipe(c)).listen(7000, () => fs.writeFileSync("/tmp/up", ""))' &
  until [ -e /tmp/up ]; do sleep 0.1; done`;

async function startGitHost() {
  const gitea = await startGitea({ publicUrl: 'https://git.example' });
  onTestFinished(gitea.stop);
  await gitea.api('POST', '/user/repos', {
    name: 'shop',
    private: true,
    auto_init: true,
    default_branch: 'main',
  });
  const target = { host: '127.0.0.1', port: new URL(gitea.url).port };
  return { ...gitea, ...(await startTlsFront('git.example', target)) };
}

/** It is on the node's loopback, where a pull needs no TLS. The server reaches it by the same name. */
async function startRegistry() {
  const registry = await launchRegistry({ isOnPort: true });
  onTestFinished(registry.stop);
  return { ...registry, connectTo: { [registry.address]: registry.address } };
}

test('a project is set up once, a kept pod serves both replicas, and a clone pushes only its own branch', {
  timeout: 600_000,
}, async () => {
  let downloads = 0;
  const packages = await startHost('packages.example', (_, response) =>
    response.end(`download ${++downloads}`),
  );
  const gitHost = await startGitHost();
  const { replicas, dataDir } = await install({ hosts: [packages, gitHost] });
  const [one, other] = replicas;

  const folder = repository({ 'package-lock.json': '1', app: 'app\n' });
  const environment = {
    setup: ['mkdir node_modules && curl -fsS --noproxy "*" https://packages.example >node_modules/dep'],
    network: { allow: ['packages.example'] },
    keep_alive_minutes: 30,
  };
  const first = await sessionOn(one, folder, { environment });
  expect(await first.agent('cat app node_modules/dep; echo mine >node_modules/dep')).toBe('app\ndownload 1');

  await expect.poll(() => globSync('volumes/setup_*/spare-home', { cwd: dataDir })).toHaveLength(1);
  const second = await sessionOn(other, folder, { environment });
  expect(await second.agent('cat node_modules/dep; git status --short')).toBe('download 1');
  await second.act('stop');

  await first.agent(`echo changed >app; ${ECHO_SERVER}`);
  expect(await other.session(first.id).run('ls /tmp/up')).toMatchObject({ output: '/tmp/up' });
  for (const { url, key } of replicas) {
    const port = await new Tollgate({ url, apiKey: key }).sessions.connect(first.id, 7000);
    expect(await text(port.end('echo'))).toBe('echo');
  }
  expect(await first.client.changes.list(first.id)).toMatchObject([{ path: 'app' }]);
  await other.session(first.id).act('stop');
  await expect.poll(() => podsOf(NAMESPACE, 'sandbox')).toEqual([]);

  await one.post('/v1/secrets', { name: 'TOKEN', value: gitHost.token, bindings: [{ host: 'git.example' }] });
  const cloned = await one.newSession(
    {
      repositories: [{ url: 'git@git.example:mona/shop.git', secret: 'TOKEN' }],
    },
    {
      git_author: { name: 'Ada', email: 'ada@example.com' },
    },
  );
  const pushes = await cloned.sh(`git checkout -qb fix; echo fixed >>README.md; git commit -qam Fix
    git push -q; git push origin HEAD:main`);
  expect(pushes.stderr).toContain('Tollgate refused the push of refs/heads/main');
  const branches = await gitHost.api('GET', '/repos/mona/shop/branches');
  expect(Object.fromEntries(branches.map(({ name, commit }) => [name, commit.message]))).toEqual({
    fix: expect.stringMatching(/^Fix\n.*Co-authored-by/s),
    main: 'Initial commit\n',
  });
});

test("the node pulls an environment's image, where the setup and the agent have our Node and the gate", async () => {
  const registry = await startRegistry();
  const layer = gunzipSync(busyboxLayer());
  const { digest } = await registry.push('team/dev:1', {
    layers: [layer],
    rootfs: { type: 'layers', diff_ids: [`sha256:${hash('sha256', layer)}`] },
    env: ['PATH=/bin', 'FROM_IMAGE=yes'],
  });
  const api = await startHost('api.example');
  const { replicas } = await install({ hosts: [registry, api] });
  const session = await sessionOn(replicas[0], repository({ app: 'app\n' }), {
    environment: {
      image: `${registry.address}/team/dev:1`,
      setup: ['ls /bin/busybox >made'],
      network: { allow: ['api.example'] },
      keep_alive_minutes: 30,
    },
  });
  const seen = await session.agent(`cat app made; echo $FROM_IMAGE
    node -e 'fetch("https://api.example").then((reply) => reply.text()).then(console.log)'`);
  expect(seen).toBe('app\n/bin/busybox\nyes\nok\n');
  const images = (await podsOf(NAMESPACE, 'sandbox')).map(({ spec }) => spec.containers[0].image);
  expect(images).toContain(`${registry.address}/team/dev@${digest}`);
});
