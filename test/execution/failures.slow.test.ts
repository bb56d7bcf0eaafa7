import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { open, writeFile } from 'node:fs/promises';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { HOUR, MINUTE } from '../../src/base/clock.ts';
import { diskFull } from '../../src/base/database/failures.ts';
import { createLog, explain } from '../../src/base/log.ts';
import { unreachable } from '../../src/base/outbound/outbound.ts';
import { Accounts } from '../../src/engine/accounts/accounts.ts';
import { newUser } from '../support/cli.ts';
import { GITHUB_TOKEN, startHost } from '../support/hosts.ts';
import { connect } from '../support/imports.ts';
import { connectMcp } from '../support/mcp.ts';
import { connectByOAuth, GET_PROFILE, startWithStrictProvider } from '../support/oauth.ts';
import { manualClock, startTollgate } from '../support/server.ts';

describe('an app that misbehaves', () => {
  const OK = 'HTTP/1.1 200 OK\r\nconnection: close\r\n';
  const REPLIES = {
    reset: (socket) => socket.destroy(),
    cut: (socket) => socket.end(`${OK}content-length: 1000\r\n\r\n{"id":`),
    header: (socket) => socket.end(`${OK}x-filler: ${'a'.repeat(1e5)}`),
    deep: (socket) => socket.end(`${OK}\r\n${'['.repeat(5e4)}${']'.repeat(5e4)}`),
    dense: (socket) => socket.end(`${OK}\r\n[${'{},'.repeat(2e5)}{}]`),
    large: (socket) => socket.end(`${OK}\r\n{"id":1}`.padEnd(1.9e6)),
    small: (socket) => socket.end(`${OK}\r\n{"id":1}`),
  };

  async function errorsOf(repos) {
    const app = await startHost('api.github.com', ({ url }, { socket }) =>
      (REPLIES[url.split('/').at(-1)] ?? REPLIES.small)(socket),
    );
    const tollgate = await startTollgate({ hosts: [app], config: { limits: { app_reply_bytes: 2e6 } } });
    await connect(tollgate, 'github', GITHUB_TOKEN);
    const { data } = await (await connectMcp(tollgate, { workbench: false })).execute(
      repos.map((repo) => ({ tool_slug: 'GITHUB_GET_A_REPOSITORY', arguments: { owner: 'mona', repo } })),
    );
    return data.results.map(({ error }) => error);
  }

  test('fails its own call, with the cause', async () => {
    expect(await errorsOf(['reset', 'cut', 'header', 'deep', 'dense', 'small'])).toEqual([
      expect.stringContaining('closed the connection'),
      expect.stringContaining('closed the connection'),
      expect.stringContaining('did not answer in valid HTTP'),
      expect.stringContaining("does not have the form of GitHub's API"),
      expect.stringMatching(/more than 500000 values.*limits.app_reply_bytes/),
      undefined,
    ]);
  });

  test('is said not to have answered, when a deadline passes', () => {
    expect(unreachable('app.example', AbortSignal.abort().reason).message).toContain(
      'did not answer in time',
    );
  });

  test('has each of several large replies answered, and crowds out no small one', async () => {
    expect(await errorsOf([...Array(6).fill('large'), 'small'])).toEqual(Array(7).fill(undefined));
  });
});

test('a rotated token is not lost to another server when an outage outlasts the claim on its refresh', async () => {
  const clock = manualClock();
  const { servers, grants } = await startWithStrictProvider({ replicas: 2, clock });
  await connectByOAuth(servers[0], 'gmail');
  const [first, second] = await Promise.all(servers.map((server) => connectMcp(server)));
  clock.advance(HOUR);

  const update = vi.spyOn(Accounts.prototype, 'update').mockRejectedValue(diskFull());
  const held = first.execute([GET_PROFILE]);
  await expect.poll(() => update).toHaveBeenCalled();
  clock.advance(MINUTE);
  update.mockRestore();
  const replies = await Promise.all([held, second.execute([GET_PROFILE])]);
  expect(replies.map(({ error }) => error)).toEqual([null, null]);
  expect(grants).toEqual(['authorization_code', 'refresh_token']);
});

describe('a full disk', () => {
  test('is named when a file cannot be written', async () => {
    const error = await writeFile('/dev/full', 'a').catch((thrown) => thrown);
    expect(explain(error, createLog('silent')).code).toBe('disk_full');
  });

  test('under the log does not stop the server', async () => {
    const { project, env, cli } = newUser({ fromSource: true });
    await using log = await open('/dev/full', 'w');
    const server = spawn(process.execPath, [cli.main, 'serve', '--port=0'], {
      cwd: project,
      env: { ...env, TOLLGATE_API_KEY: 'the-operator-key-of-this-test' },
      stdio: ['ignore', 'pipe', log.fd],
    });
    const exited = once(server, 'exit');
    onTestFinished(() => server.kill('SIGKILL') && exited);
    const [url] = /http:\/\/[\d.:]+/.exec(await once(server.stdout, 'data'));
    expect((await fetch(`${url}/v1/me`)).status).toBe(401);
    server.kill('SIGTERM');
    expect(await exited).toEqual([0, null]);
  });
});
