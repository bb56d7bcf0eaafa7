import { execFileSync } from 'node:child_process';
import { createHash, randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { statSync } from 'node:fs';
import { buffer, text } from 'node:stream/consumers';
import { describe, expect, test } from 'vitest';
import { Tollgate } from '../../src/client/index.ts';
import { newUser, processesWith } from '../support/cli.ts';
import { atTerminal } from '../support/pty.ts';
import { startTollgate } from '../support/server.ts';

const ENVIRONMENT = 'name = "hand"\nharness = "command"\ncommand = ["sh"]\nsecrets = ["ANTHROPIC_API_KEY"]\n';

/** A server, and a user of it who shares none of its files. */
async function remote() {
  const tollgate = await startTollgate();
  await tollgate.post('/v1/secrets', { name: 'ANTHROPIC_API_KEY', value: 'the-real-key' });
  const user = newUser({
    files: { 'environment.toml': ENVIRONMENT, 'notes.txt': 'copied\n' },
    env: { TOLLGATE_URL: tollgate.url, TOLLGATE_API_KEY: tollgate.key },
  });
  return { tollgate, user, client: new Tollgate({ url: tollgate.url, apiKey: tollgate.key }) };
}

const newMarker = () => `${1000 + Math.random()}`;

describe('exec', () => {
  test("streams as it goes, takes input, and exits with the command's code", async () => {
    const { user, client } = await remote();
    const script = 'cat notes.txt; read line; echo "$line $ANTHROPIC_API_KEY" >&2; exit 7';
    const exec = user.start(['exec', 'sh', '-c', script], { input: null });
    await exec.untilPrinted('copied');
    exec.child.stdin.write('typed later\n');
    expect(await exec.done).toEqual({
      code: 7,
      stdout: 'copied\n',
      stderr: expect.stringMatching(/typed later \S*tgph_/),
    });
    const [session] = await client.sessions.list();
    expect(session).toMatchObject({ status: 'idle' });
    expect(session.usage.sandbox_seconds).toBeGreaterThan(0);

    const endless = user.start(['exec', '--session', session.id, '--rm', '--', 'yes']);
    await endless.untilPrinted('y\n');
    endless.child.stdout.destroy();
    expect(await endless.done).toMatchObject({ code: 141, stderr: '' });
    expect((await client.sessions.get(session.id)).status).toBe('ended');
  });

  test('a pause stops it with the reason, and a paused session refuses another', async () => {
    const { tollgate, user } = await remote();
    const session = await tollgate.newSession();
    const exec = user.start(['exec', '-s', session.id, '--', 'sh', '-c', 'echo up; sleep 600']);
    await exec.untilPrinted('up');
    await session.act('pause');
    expect(await exec.done).toMatchObject({ code: 3, stderr: 'error: The session was paused.\n' });
    expect((await tollgate.call('POST', `${session.path}/processes`)).body.error.code).toBe('session_paused');
  });

  test('bytes pass both ways unchanged, and input that is never read does no harm', async () => {
    const { tollgate, client } = await remote();
    const { id } = await tollgate.newSession();
    const bytes = randomBytes(3_000_000);
    const digest = (data) => createHash('sha256').update(data).digest('hex');
    const cat = await client.sessions.spawn(id, { command: ['cat'] });
    cat.stdin.end(bytes);
    expect(digest(await buffer(cat.stdout))).toBe(digest(bytes));

    const head = await client.sessions.spawn(id, { command: ['sh', '-c', 'head -c 2 | wc -c'] });
    head.stdin.end(bytes);
    expect([await text(head.stdout), await head.exited]).toEqual(['2\n', { exit_code: 0, error: null }]);
    await expect.poll(() => head.stdin.writableFinished).toBe(true);
  });

  test('a hang-up, the time limit and the end of the session each stop it, even when nobody reads', async () => {
    const { tollgate, client } = await remote();
    const session = await tollgate.newSession();
    const marker = newMarker();
    const hangUp = new AbortController();
    const command = ['sh', '-c', `echo up; sleep ${marker}`];
    const sleeper = await client.sessions.spawn(session.id, { command }, { signal: hangUp.signal });
    await once(sleeper.stdout, 'data');
    hangUp.abort();
    await expect(sleeper.exited).rejects.toThrow('aborted');
    await expect.poll(() => processesWith(marker)).toEqual([]);

    const slow = await client.sessions.spawn(session.id, { command, timeout_seconds: 0.2 });
    expect((await slow.exited).error.code).toBe('timed_out');

    const flood = await client.sessions.spawn(session.id, { command: ['yes'] });
    await once(flood.stdout, 'readable');
    expect((await session.act('end')).status).toBe('ended');
    flood.stdout.resume();
    expect((await flood.exited).error.code).toBe('session_ended');
  });

  test('only the key that started a process can type into it', async () => {
    const { tollgate } = await remote();
    const { path } = await tollgate.newSession();
    const headers = { 'x-api-key': tollgate.key };
    const { body } = await fetch(`${tollgate.url}${path}/processes`, { method: 'POST', headers });
    const reader = body.pipeThrough(new TextDecoderStream()).getReader();
    const input = `${path}/processes/${/"id":"(\w+)"/.exec((await reader.read()).value)[1]}/input`;
    const other = tollgate.as((await tollgate.post('/v1/api_keys', { name: 'other', kind: 'admin' })).key);
    expect((await other.call('POST', input, { end: true })).status).toBe(404);
    expect((await tollgate.call('POST', input, { end: true })).status).toBe(200);
    await reader.cancel();
  });
});

describe('shell', () => {
  test("is a terminal of the sandbox's own, with resize, Ctrl-C and job control", async () => {
    const { user } = await remote();
    const terminal = await atTerminal(user, 'shell');
    await terminal.until(/agent@sandbox:\/workspace\$ $/);
    terminal.type('stty size; cat notes.txt; echo device=$(stat -Lc %d /dev/stdin).\r');
    await terminal.until(/30 100\ncopied\ndevice=\d+\./);
    expect(terminal.screen()).not.toContain(`device=${statSync(terminal.device).dev}.`);

    terminal.type(`sh -c 'trap "stty size" WINCH; echo wait$((1))ing; while :; do sleep 0.1; done'\r`);
    await terminal.until('wait1ing');
    execFileSync('stty', ['-F', terminal.device, 'rows', '41', 'columns', '132']);
    await terminal.until('41 132');
    terminal.type('\u001a');
    await terminal.until(/Stopped.*\n.*\$ $/);
    terminal.type('kill -9 %1; sh -c "echo sleep$((2))ing; exec sleep 600"\r');
    await terminal.until('sleep2ing');
    terminal.type('\u0003');
    await terminal.until(/\^C[\s\S]*\$ $/);
    terminal.type('exit\r');
    expect(await terminal.done).toBe(130);
    expect(terminal.screen()).toMatch(/Its files are kept[\s\S]* icanon /);
  });

  test.each([
    ['the terminal closes', (terminal) => terminal.child.kill('SIGKILL')],
    ['the user types Enter ~ .', (terminal) => terminal.type('\r~.')],
  ])('stops when %s', async (_name, hangUp) => {
    const { tollgate, user } = await remote();
    const { id } = await tollgate.newSession();
    const marker = newMarker();
    const terminal = await atTerminal(user, `shell -s ${id} -- sh -c "echo 'it is' up; sleep ${marker}"`);
    await terminal.until('it is up');
    hangUp(terminal);
    await expect.poll(() => processesWith(marker)).toEqual([]);
  });

  test('without a terminal, it points to exec', async () => {
    expect(await newUser().tollgate(['shell'])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('tollgate exec'),
    });
  });
});
