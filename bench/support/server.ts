import { spawn } from 'node:child_process';
import { randomInt } from 'node:crypto';
import { once } from 'node:events';
import { mkdtempSync, openSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { stringify } from 'smol-toml';

const KEY = 'the-operator-key-of-this-benchmark';
const TOLLGATE = join(import.meta.dirname, '../../bin/tollgate.js');

/** It is below the ports that Linux hands out, so no other server gets it while a slow program starts. */
export async function freePort() {
  const port = randomInt(12_000, 32_768);
  const server = createServer().listen(port, '127.0.0.1');
  try {
    await once(server, 'listening');
  } catch (error) {
    if (error.code === 'EADDRINUSE') return freePort();
    throw error;
  }
  await once(server.close(), 'close');
  return port;
}

export async function untilServing(url, child) {
  while (!(await fetch(url).catch(() => undefined))) {
    if (child.exitCode !== null) throw new Error(`The server of ${url} exited with ${child.exitCode}`);
    await sleep(10);
  }
}

/** In MB: `VmRSS` is the present size and `VmHWM` the peak. */
export function memoryOf(pid, field = 'VmRSS') {
  return (
    Number(new RegExp(`${field}:\\s+(\\d+)`).exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1]) / 1024
  );
}

export function childrenOf(pid) {
  return readdirSync(`/proc/${pid}/task`).flatMap(
    (thread) => readFileSync(`/proc/${pid}/task/${thread}/children`, 'utf8').match(/\d+/g) ?? [],
  );
}

/** `tollgate serve`, as users start it, in a process and a data folder of its own. */
export async function serve({ config = {}, env = {}, nodeOptions = [] } = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'tollgate-bench-'));
  writeFileSync(join(folder, 'tollgate.toml'), stringify(config));
  const port = await freePort();
  const url = `http://127.0.0.1:${port}`;
  const startedAt = performance.now();
  const child = spawn(
    process.execPath,
    [...nodeOptions, TOLLGATE, 'serve', `--port=${port}`, `--data-dir=${join(folder, 'data')}`],
    {
      cwd: folder,
      env: { PATH: process.env.PATH, TOLLGATE_API_KEY: KEY, ...env },
      stdio: ['ignore', 'ignore', openSync(join(folder, 'log'), 'w')],
    },
  );
  await untilServing(`${url}/healthz`, child).catch((cause) => {
    throw new Error(readFileSync(join(folder, 'log'), 'utf8'), { cause });
  });

  return {
    url,
    key: KEY,
    pid: child.pid,
    readyMs: performance.now() - startedAt,
    async call(method, path, body) {
      const headers = { authorization: `Bearer ${KEY}` };
      const reply = await fetch(url + path, { method, headers, body: body && JSON.stringify(body) });
      if (!reply.ok) throw new Error(`${method} ${path}: ${await reply.text()}`);
      return reply.json();
    },
    async stop() {
      child.kill();
      await once(child, 'exit');
      rmSync(folder, { recursive: true, force: true });
    },
  };
}
