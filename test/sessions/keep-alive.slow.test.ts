// Runs on PostgreSQL too.
import { createHash, randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { buffer, text } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { MINUTE } from '../../src/base/clock.ts';
import { Tollgate } from '../../src/client/index.ts';
import { sqliteTest } from '../support/database.ts';
import { startWithPods } from '../support/played-pods.ts';
import { startReplicas } from '../support/replicas.ts';
import { manualClock, sandboxesOf, startTollgate } from '../support/server.ts';

const KEPT = { keep_alive_minutes: 30 };
const ECHO_SERVER = `node -e 'net.createServer({ allowHalfOpen: true }, (c) => c.on("error", () => {}).pipe(c)).listen(7000, "::1", () => fs.writeFileSync("/tmp/up", ""))' &
  until [ -e /tmp/up ]; do sleep 0.02; done`;

const clientOf = ({ url, key }) => new Tollgate({ url, apiKey: key });
const endsOf = async (session) => (await session.events('sandbox.stopped')).map(({ data }) => data.code);
const sha = (bytes) => createHash('sha256').update(bytes).digest('hex');

test('commands share a sandbox until it has been idle, and its time is billed once', async () => {
  const clock = manualClock();
  const tollgate = await startTollgate({ clock, config: { pricing: { sandbox_usd_per_hour: 6 } } });
  const session = await tollgate.newSession({ ...KEPT, env: { GREETING: 'hello' } });

  // The child holds both outputs and goes on printing.
  const started = await session.sh(
    '(while echo noise >&2; do touch /tmp/beat; sleep 0.05; done) & echo $! >/tmp/pid; cat /dev/stdin; seq 100000 >/dev/stdout; exit 3',
    { stdin: 'typed\n' },
  );
  expect(started).toMatchObject({ exit_code: 3, stdout: expect.stringMatching(/^typed\n1\n.*\n100000\n$/s) });
  const isAlive = 'rm -f /tmp/beat; until [ -e /tmp/beat ]; do sleep 0.02; done; echo $GREETING $PWD';
  expect(await session.run(isAlive)).toMatchObject({ status: 'completed', output: 'hello /workspace' });

  // A time limit ends that command's processes, even one that left its session, and no others.
  const late = await session.sh('setsid sleep 601 & sleep 602', { timeout_seconds: 0.3 });
  expect(late.timed_out).toBe(true);
  expect((await session.sh(`${isAlive}; cat /proc/*/cmdline | grep -c 'sleep.60[12]'`)).stdout).toBe(
    'hello /workspace\n0\n',
  );

  const shell = await clientOf(tollgate).sessions.spawn(session.id, {
    command: ['bash', '-c', 'echo ready; until [ "$(stty size)" = "30 100" ]; do sleep 0.02; done; exit 5'],
    terminal: { columns: 80, rows: 24 },
  });
  await once(shell.stdout, 'data');
  // A command that is going keeps the sandbox in use.
  clock.advance(40 * MINUTE);
  shell.resize({ columns: 100, rows: 30 });
  expect(await shell.exited).toEqual({ exit_code: 5, error: null });
  expect(await session.get()).toMatchObject({ status: 'idle', kept_since: expect.any(String) });

  clock.advance(30 * MINUTE);
  await expect.poll(() => endsOf(session)).toEqual(['idle']);
  expect(await session.get()).toMatchObject({ kept_since: null, usage: { sandbox_usd: 7 } });
  await expect.poll(async () => (await tollgate.get('/v1/billing/balance')).balance_usd).toBe(-7);
  expect(await session.events('sandbox.started')).toHaveLength(1);
  expect(sandboxesOf(tollgate)).toEqual([]);
});

test('a person, the limits and the server each stop it, and an agent can lose only its own', async () => {
  const clock = manualClock();
  const limits = { kept_sandboxes: 2, keep_alive_minutes: 60, sandbox_disk_bytes: 4 * 2 ** 20 };
  const tollgate = await startTollgate({ clock, config: { limits, pricing: { sandbox_usd_per_hour: 6 } } });
  await expect(tollgate.newSession({ keep_alive_minutes: 61 })).rejects.toThrow('limits.keep_alive_minutes');
  const session = await tollgate.newSession(KEPT);
  const other = await tollgate.newSession(KEPT, { budget_usd: 1 });
  await Promise.all([session.sh('true'), session.sh('true'), other.sh('touch /tmp/mark')]);
  await expect((await tollgate.newSession(KEPT)).sh('true')).rejects.toThrow('limits.kept_sandboxes');

  const run = await session.start('echo waiting; sleep 600');
  await session.untilSaid('waiting');
  expect(await session.act('stop')).toMatchObject({ status: 'idle', kept_since: null });
  expect(await session.finished(run)).toMatchObject({ error: { code: 'sandbox_stopped' } });

  for (const harm of ['kill -KILL $PPID', 'head -c 99999 /dev/urandom >/proc/$PPID/fd/1']) {
    const { exit_code, stderr } = await session.sh(`${harm}; sleep 600`);
    expect(exit_code).not.toBe(0);
    expect(stderr).toContain('tollgate: The sandbox stopped.');
  }

  const full = await session.sh('for n in 1 2 3; do head -c 2M /dev/urandom >big$n; done; sleep 600');
  expect(full.out_of_disk).toBe(true);
  await session.sh('rm big*');
  expect((await session.sh('head -c 2M /dev/urandom >fits')).exit_code).toBe(0);
  await session.act('pause');
  expect(await endsOf(session)).toEqual([
    'sandbox_stopped',
    'sandbox_lost',
    'sandbox_lost',
    'out_of_disk',
    'session_paused',
  ]);

  expect((await other.sh('ls /tmp/mark')).exit_code).toBe(0);
  clock.advance(10 * MINUTE);
  await expect.poll(() => endsOf(other)).toEqual(['session_budget_exhausted']);
});

sqliteTest(
  'each command has its own count of refusals and its own verdict on memory, and spent credit stops it',
  async () => {
    const clock = manualClock();
    const pricing = { sandbox_usd_per_hour: 6, require_credit: true };
    const tollgate = await startTollgate({
      clock,
      config: { pricing, limits: { sandbox_memory_bytes: 200 * 2 ** 20 } },
    });
    await tollgate.post('/v1/billing/credits', { amount_usd: 1 });
    const session = await tollgate.newSession(KEPT);
    await session.sh("curl -s 'http://refused.example/[1-101]'");
    await session.sh('curl -s http://refused.example/');
    expect(await session.events('egress.refused')).toHaveLength(101);

    const hungry = await session.sh('head -c 400M /dev/zero | tail');
    expect(hungry.exit_code).not.toBe(0);
    expect(hungry.out_of_memory || hungry.stderr.includes('memory exhausted')).toBe(true);
    expect(await session.sh('true')).toMatchObject({ exit_code: 0, out_of_memory: false });

    clock.advance(10 * MINUTE);
    await expect.poll(() => endsOf(session)).toEqual(['insufficient_credits']);
  },
);

test('every replica reaches the sandbox and its ports, until its holder drains', async () => {
  const { a, b, front } = await startReplicas();
  const { id } = await a.newSession(KEPT);
  const { key: secret, id: keyId } = await a.post('/v1/api_keys', { name: 'forwarder', kind: 'member' });
  const { sessions } = clientOf(front.as(secret));
  await expect(sessions.connect(id, 7000)).rejects.toThrow('has no sandbox now');
  await a.session(id).sh(ECHO_SERVER);
  expect(await b.session(id).run('ls /tmp/up')).toMatchObject({ status: 'completed', output: '/tmp/up' });
  await expect(sessions.connect(id, 7001)).rejects.toThrow('nothing listens on it');

  for (const _ of [a, b]) {
    const sent = randomBytes(1_000_000);
    const echo = await sessions.connect(id, 7000);
    expect(sha(await buffer(echo.end(sent)))).toBe(sha(sent));
  }
  const leaky = await sessions.connect(id, 7000);
  leaky.write(`GET / HTTP/1.1\r\nCookie: tollgate_sign_in=${secret}\r\n\r\n`);
  await expect(text(leaky)).rejects.toThrow('carried a Tollgate key');

  const open = text(await sessions.connect(id, 7000));
  const ended = expect(open).rejects.toMatchObject({ code: 'invalid_api_key' });
  await a.delete(`/v1/api_keys/${keyId}`);
  await ended;

  await a.drain(new AbortController().signal);
  expect(await endsOf(b.session(id))).toEqual(['server_stopped']);
  expect((await b.session(id).sh('ls /tmp/up')).exit_code).not.toBe(0);
});

sqliteTest('on Kubernetes, one pod serves them all', async () => {
  const { cluster, tollgate } = await startWithPods();
  const session = await tollgate.newSession(KEPT);
  await session.sh(ECHO_SERVER);
  expect(await session.run('ls /tmp/up')).toMatchObject({ status: 'completed' });
  expect(await text((await clientOf(tollgate).sessions.connect(session.id, 7000)).end('echo'))).toBe('echo');
  await session.act('stop');
  expect([cluster.pods, await endsOf(session)]).toEqual([[], ['sandbox_stopped']]);
});
