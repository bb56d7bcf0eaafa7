import assert from 'node:assert/strict';
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs, promisify } from 'node:util';
import { PROXY_PORT } from '../src/sandbox/driver.ts';
import { certificateFor, TEST_CA } from '../test/support/test-ca.ts';
import { mitmproxy, sandboxRuntime } from './proxy/rivals.ts';
import { figure, median, target } from './support/report.ts';
import { freePort, memoryOf, serve } from './support/server.ts';

const { values: options } = parseArgs({
  options: { rounds: { type: 'string', default: '15' } },
  strict: false,
});
const KEY = 'sk-the-real-key-of-this-benchmark-0123456789';
const PLACEHOLDER = 'the-placeholder-of-the-other-proxies';
const [WARM_UP_SECONDS, ROUND_SECONDS] = [3, 2];
const LOAD = join(import.meta.dirname, 'proxy/load.ts');

const folder = mkdtempSync(join(tmpdir(), 'tollgate-bench-'));
const [caFile, pemFile] = [join(folder, 'ca.pem'), join(folder, 'upstream.pem')];
const env = { PATH: process.env.PATH, HOME: folder, TMPDIR: folder, NODE_EXTRA_CA_CERTS: caFile };
const port = await freePort();
const host = `localhost:${port}`;
const stops = [() => rmSync(folder, { recursive: true, force: true })];

async function start([program, ...args]) {
  const child = spawn(program, args, { env, stdio: ['ignore', 'pipe', 2] });
  const exited = once(child, 'exit');
  stops.push(() => child.kill('SIGKILL') && exited);
  await Promise.race([once(child.stdout, 'data'), exited]);
  assert.equal(child.exitCode, null, `${program} did not start`);
  return child.pid;
}

/** In microseconds. Linux counts in hundredths of a second. */
function cpuTimeOf(pid) {
  const [user, system] = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1].split(' ').slice(11);
  return (Number(user) + Number(system)) * 10_000;
}

/** A new server, and a session in it whose KEY is bound to the upstream. */
async function startTollgate() {
  // Past the default limit, requests would only be counted, which is cheaper than recording each.
  const limits = { audit_bytes: 10 * 2 ** 30 };
  const server = await serve({ config: { outbound: { allow_private: [host] }, limits }, env });
  stops.push(server.stop);
  await server.call('POST', '/v1/secrets', { name: 'KEY', value: KEY, bindings: [{ host }] });
  const environment = { name: 'bench', harness: 'command', command: ['sh'], secrets: ['KEY'] };
  const { id } = await server.call('POST', '/v1/environments', environment);
  const path = `/v1/sessions/${(await server.call('POST', '/v1/sessions', { environment_id: id })).id}`;
  async function exec(command, stdin) {
    const { exit_code, stdout, stderr } = await server.call('POST', `${path}/exec`, { command, stdin });
    assert.equal(exit_code, 0, stderr);
    return stdout;
  }
  const curl = (args) => exec(['sh', '-c', `curl -fsS -H "authorization: Bearer $KEY" ${args}`]);
  assert.match(await curl(`https://${host}/echo`), /^tgph_/, 'the key must be swapped in and scrubbed out');
  return { ...server, path, exec, curl };
}

async function auditedBy({ call, path }) {
  let [count, page] = [0, { data: [], has_more: true }];
  while (page.has_more) {
    page = await call('GET', `${path}/egress?limit=1000&after=${page.data.at(-1)?.id ?? ''}`);
    count += page.data.length;
  }
  return count;
}

/** Each has a `load` that runs for some seconds, and the `pid` of its proxy. */
async function waysToUpstream(tollgate) {
  const settings = (proxy, seconds) => JSON.stringify({ port, proxy, connections: 32, seconds });
  const fromHost = (proxy, key) => async (seconds) =>
    (await promisify(execFile)(process.execPath, [LOAD, settings(proxy, seconds)], { env: { KEY: key } }))
      .stdout;
  const fromSandbox = (seconds) =>
    tollgate.exec(
      ['node', '--input-type=module', '-', settings({ port: PROXY_PORT }, seconds)],
      readFileSync(LOAD, 'utf8'),
    );
  async function through(rival) {
    const proxy = { port: await freePort() };
    const pid = await start(rival({ ...proxy, folder, caFile, placeholder: PLACEHOLDER, key: KEY }));
    return { pid, load: fromHost(proxy, PLACEHOLDER) };
  }
  return [
    { name: 'direct', load: fromHost(undefined, KEY) },
    // The client runs in a sandbox, as an agent does. The rivals' runs on the host.
    { name: 'Tollgate', pid: tollgate.pid, load: fromSandbox },
    { name: 'sandbox-runtime', ...(await through(sandboxRuntime)) },
    { name: 'mitmproxy', ...(await through(mitmproxy)) },
  ];
}

async function requestRates() {
  const tollgate = await startTollgate();
  const ways = await waysToUpstream(tollgate);
  let carried = 0;
  async function measure({ pid, load }, seconds) {
    const before = pid && cpuTimeOf(pid);
    const { rate, answered } = JSON.parse(await load(seconds));
    if (pid === tollgate.pid) carried += answered;
    return { rate, cpu: pid && (cpuTimeOf(pid) - before) / answered };
  }

  for (const way of ways) await measure(way, WARM_UP_SECONDS);
  const rounds = [];
  for (let round = 0; round < Number(options.rounds); round++) {
    const first = round % ways.length;
    const results = {};
    for (const way of [...ways.slice(first), ...ways.slice(0, first)])
      results[way.name] = await measure(way, ROUND_SECONDS);
    rounds.push(results);
  }
  assert.ok((await auditedBy(tollgate)) > carried, 'every request must be in the audit log');

  const typical = (valueIn) => median(rounds.map(valueIn));
  for (const { name, pid } of ways) {
    figure(
      name,
      typical((results) => results[name].rate),
      'requests/s',
    );
    if (pid)
      figure(
        "  its proxy's CPU time",
        typical((results) => results[name].cpu),
        'µs a request',
      );
  }
  const ratio = (name, other) => typical((results) => results[name].rate / results[other].rate);
  for (const [other, atLeast] of Object.entries({ direct: 0.3, mitmproxy: 8, 'sandbox-runtime': 1.5 })) {
    target(`32 connections, against ${other}`, ratio('Tollgate', other), { atLeast, unit: '×' });
  }
}

/** On a server of its own, whose heap no earlier load has grown. */
async function largeBodies() {
  const { pid, exec, curl } = await startTollgate();
  const before = memoryOf(pid);
  // Starts the peak afresh.
  writeFileSync(`/proc/${pid}/clear_refs`, '5');
  const report = await curl(
    `-o /dev/null -w '%{size_download} %{speed_download}' https://${host}/download/1024`,
  );
  const [size, speed] = report.split(' ').map(Number);
  assert.equal(size, 2 ** 30);
  target('memory that a 1 GB download adds', memoryOf(pid, 'VmHWM') - before, { atMost: 50, unit: 'MB' });
  figure('its speed', speed / 2 ** 20, 'MB/s');
  await curl(`-o /dev/null --limit-rate 50M https://${host}/download/256`);
  await exec(['truncate', '--size=1G', 'zeros']);
  await curl(`-o /dev/null -T zeros https://${host}/upload`);
  figure('after a slow download and a 1 GB upload too', memoryOf(pid, 'VmHWM') - before, 'MB');
}

try {
  const { cert, key } = await certificateFor('localhost');
  writeFileSync(caFile, TEST_CA);
  writeFileSync(pemFile, `${cert}\n${key}`);
  await start([process.execPath, join(import.meta.dirname, 'proxy/upstream.ts'), port, KEY, pemFile]);
  await largeBodies();
  await requestRates();
} finally {
  for (const stop of stops.reverse()) await stop();
}
