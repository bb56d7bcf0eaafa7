import { spawn } from 'node:child_process';
import { Resolver } from 'node:dns/promises';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test, vi } from 'vitest';
import { scratchFolder } from '../../../test/support/scratch.ts';
import { POD_ENTRY_SCRIPT, writeRunner } from './files.ts';
import { proveIsolation } from './isolation.ts';
import { RunnerLink } from './link.ts';
import { openChannel } from './runner/channels.ts';
import { reachable, startCanary } from './runner/probe.ts';
import { RunnerListener } from './runner-listener.ts';

// The real runner and the server's end of it, on loopback. What needs a cluster is in test/cluster.

const NEVER = new AbortController().signal;

async function setUp(onEgress) {
  const listener = await RunnerListener.open('127.0.0.1', [0]);
  onTestFinished(() => listener.close());
  function expectSandbox(name, onItsEgress) {
    const link = new RunnerLink(name, onItsEgress);
    listener.expect(link);
    return { link, ticket: { server: listener.address, sandbox: name, key: link.key.toString('hex') } };
  }
  return { listener, expectSandbox, ...expectSandbox('one', onEgress) };
}

/** In a process namespace of its own, as in a pod: the runner signals every process that it can see. */
async function startRunner({ link, ticket }) {
  const folder = scratchFolder();
  await writeRunner(folder, { ...ticket, folders: ['/usr', '/no/such/folder'] });
  writeFileSync(join(folder, 'entry'), POD_ENTRY_SCRIPT);
  const namespace = ['--unshare-pid', '--die-with-parent', '--dev-bind', '/', '/', '--proc', '/proc'];
  const pod = spawn('bwrap', [...namespace, process.execPath, join(folder, 'main.ts')], { stdio: 'ignore' });
  onTestFinished(() => pod.kill('SIGKILL'));
  const exited = once(pod, 'exit').then(([code]) => code);
  const greeting = await link.connected(NEVER);
  function start(script, egress) {
    const argv = ['/bin/bash', '--norc', '-p', join(folder, 'entry'), '/', 'unlimited', 'bash', '-c', script];
    return link.start({ argv, env: { PATH: '/usr/bin:/bin' }, processes: 100, egress }, NEVER);
  }
  return { greeting, exited, start };
}

async function freePort() {
  const { server, port } = await startCanary('127.0.0.1');
  await once(server.close(), 'close');
  return port;
}

test('carries the streams and the exit code, and stays until a slow reader has all the output', async () => {
  const { greeting, exited, start } = await startRunner(await setUp());
  expect(greeting.missingFolders).toEqual(['/no/such/folder']);
  const { stdin, stdout, stderr } = await start('cat /dev/stdin >&2; head -c 600000 /dev/zero; exit 3');
  stdin.end('the input');
  expect(await Promise.race([exited, sleep(300, 'still there')])).toBe('still there');
  const [output, errors] = await Promise.all([text(stdout), text(stderr)]);
  expect([output.length, errors, await exited]).toEqual([600_000, 'the input', 3]);
});

test('joins the proxy port and dialled ports to the server, and ends when the server hangs up', async () => {
  const sandbox = await setUp((connection) =>
    connection.once('data', (data) => connection.end(`got ${data}`)),
  );
  const { exited, start } = await startRunner(sandbox);
  const proxyPort = await freePort();
  await start('sleep 100', { proxyPort, dnsPort: 0, named: [] });
  // In through a dial, and back out through the proxy.
  const dialled = await sandbox.link.dial(proxyPort);
  dialled.write('this');
  expect(await text(dialled)).toBe('got this');
  await expect(sandbox.link.dial(await freePort())).rejects.toThrow('nothing listens');

  sandbox.listener.close();
  expect(await exited).toBe(143);
  await expect(sandbox.link.dial(proxyPort)).rejects.toThrow('the sandbox has ended');
});

test('gives each name an address, and listens there on its ports unless a server in the pod has them', async () => {
  const sandbox = await setUp((connection) => connection.once('data', (data) => connection.end(data)));
  const { start } = await startRunner(sandbox);
  const own = await startCanary('0.0.0.0');
  onTestFinished(() => void own.server.close());
  const [proxyPort, dnsPort, port] = [await freePort(), await freePort(), await freePort()];
  const named = [
    { host: '*.db.example', port },
    { host: 'taken.example', port: own.port },
  ];
  await start('sleep 100', { proxyPort, dnsPort, named });
  const resolver = new Resolver();
  resolver.setServers([`127.0.0.1:${dnsPort}`]);

  const [host] = await resolver.resolve4('One.db.example');
  expect(await text(connect({ host, port }))).toContain(`CONNECT one.db.example:${port} `);
  await expect(resolver.resolve4('taken.example')).rejects.toThrow('ESERVFAIL');
  await expect(resolver.resolveTxt('one.db.example')).rejects.toThrow('ENODATA');
  expect(await resolver.resolve4('app.localhost')).toEqual(['127.0.0.1']);
});

test('fails the proof of isolation where the network is open, and names each way through', async () => {
  const sandbox = await setUp();
  await startRunner(sandbox);
  const forbidden = {
    'the canary': sandbox.listener.canary,
    'a closed port': { host: '127.0.0.1', port: await freePort() },
  };
  await expect(proveIsolation(sandbox.link, forbidden, NEVER, 0)).rejects.toMatchObject({
    code: 'sandbox_unavailable',
    message: expect.stringMatching(/could reach the canary, and be reached from another pod\. Apply/),
  });
});

test("a key opens only its own sandbox's channels, and none once the sandbox has ended", async () => {
  const { link, ticket, expectSandbox } = await setUp((connection) => connection.end('proxy of one'));
  const two = expectSandbox('two', (connection) => connection.end('proxy of two'));
  const offline = expectSandbox('offline');
  const answer = (shown, channel) =>
    openChannel(shown, channel)
      .then(text)
      .catch(() => '');

  expect(await answer(ticket, 'egress')).toBe('proxy of one');
  expect(await answer(two.ticket, 'egress')).toBe('proxy of two');
  expect(await answer({ ...ticket, sandbox: 'two' }, 'egress')).toBe('');
  expect(await answer({ ...ticket, sandbox: 'unknown' }, 'egress')).toBe('');
  expect(await answer(offline.ticket, 'egress')).toBe('');
  for (const unawaited of ['control', 'stdout', 'dialled-0', 'error']) {
    expect(await answer(ticket, unawaited)).toBe('');
  }
  link.close();
  expect(await answer(ticket, 'egress')).toBe('');
});

test('a failure to try an address is no proof that it cannot be reached', async () => {
  const [refusing, untried] = [
    { host: '127.0.0.1', port: await freePort() },
    { path: join(scratchFolder(), 'none') },
  ];
  expect(await reachable([refusing, untried])).toEqual([untried]);
});

test('a pod may hold few connections that show no key, and a burst of its own channels is not among them', async () => {
  const channels = [];
  const { listener, ticket } = await setUp((connection) => channels.push(connection));
  await Promise.all(Array.from({ length: 150 }, () => openChannel(ticket, 'egress')));
  await expect.poll(() => channels).toHaveLength(150);

  const silent = Array.from({ length: 130 }, () =>
    connect(listener.address)
      .on('error', () => {})
      .resume(),
  );
  await expect.poll(() => silent.filter(({ destroyed }) => destroyed)).toHaveLength(2);
  await expect(openChannel(ticket, 'egress')).rejects.toThrow();
  for (const socket of silent) socket.destroy();
  await expect.poll(() => openChannel(ticket, 'egress')).toBeDefined();
});

test('many dials at once put no warning in the log', async () => {
  const { link } = await setUp();
  const warn = vi.spyOn(process, 'emitWarning');
  const dials = Promise.allSettled(Array.from({ length: 20 }, () => link.dial(8000)));
  link.close();
  await dials;
  expect(warn).not.toHaveBeenCalled();
});

test('listens on the first port that is free, and says so when none is', async () => {
  const { address } = (await setUp()).listener;
  const second = await RunnerListener.open(address.host, [address.port, 0]);
  second.close();
  expect(second.address.port).not.toBe(address.port);
  await expect(RunnerListener.open(address.host, [address.port])).rejects.toThrow('EADDRINUSE');
});
