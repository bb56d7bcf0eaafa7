import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fromNpm } from '../../test/support/program-cache.ts';
import { freePort, untilServing } from '../support/server.ts';

/** `executor`, with the app as an OpenAPI source and the token as its connection. Returns the request for one call. */
export async function startExecutor(appUrl, token) {
  const program = join(fromNpm('executor@1.5.9'), `executor-linux-${process.arch}/bin/executor`);
  const [home, port] = [mkdtempSync(join(tmpdir(), 'tollgate-bench-')), await freePort()];
  const env = {
    PATH: process.env.PATH,
    HOME: home,
    DO_NOT_TRACK: '1',
    EXECUTOR_DISABLE_INTEGRATIONS_FETCH: '1',
  };
  const child = spawn(program, ['daemon', 'run', '--foreground', '--port', String(port)], {
    cwd: home,
    env,
    stdio: 'ignore',
  });
  process.on('exit', () => child.kill());
  const origin = `http://127.0.0.1:${port}`;
  await untilServing(origin, child);

  const headers = { 'content-type': 'application/json' };
  async function post(path, body) {
    const reply = await fetch(`${origin}/api${path}`, {
      method: 'POST',
      headers,
      body: JSON.stringify(body),
    });
    if (!reply.ok) throw new Error(`executor answered ${path} with ${reply.status}`);
  }
  const paths = {
    '/user': {
      get: { operationId: 'getUser', tags: ['users'], responses: { 200: { description: 'The user' } } },
    },
  };
  await post('/openapi/specs', {
    spec: {
      kind: 'blob',
      value: JSON.stringify({ openapi: '3.0.3', info: { title: 'App', version: '1' }, paths }),
    },
    slug: 'app',
    baseUrl: appUrl,
    authenticationTemplate: [
      {
        slug: 'key',
        type: 'apiKey',
        headers: { Authorization: ['Bearer ', { type: 'variable', name: 'token' }] },
      },
    ],
  });
  await post('/connections', {
    owner: 'org',
    name: 'main',
    integration: 'app',
    template: 'key',
    value: token,
  });

  return {
    call: {
      origin,
      path: '/api/executions',
      method: 'POST',
      headers,
      body: JSON.stringify({ code: 'return await tools.app.org.main.users.getUser({})' }),
    },
    async stop() {
      child.kill();
      await once(child, 'exit');
      rmSync(home, { recursive: true, force: true });
    },
  };
}
