import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { create, list, WriteEntry } from 'tar';
import { describe, expect, test } from 'vitest';
import { randomHex } from '../../src/base/ids.ts';
import { processesWith } from '../support/cli.ts';
import { failWrites, readTable } from '../support/database.ts';
import { scratchFolder } from '../support/scratch.ts';
import { manualClock, startTollgate, WITH_GITHUB } from '../support/server.ts';

const DAY = 86_400_000;
const tarOf = (files) =>
  buffer(
    create(
      {},
      Object.entries(files).map(([path, text]) => new WriteEntry({ path, mode: 0o644 }, text)),
    ),
  );

async function setUp(options, environment) {
  const tollgate = await startTollgate(options);
  const session = await tollgate.newSession(environment);
  const codeOf = async (action, body) =>
    (await tollgate.call('POST', `${session.path}/${action}`, body)).body.error?.code;
  return { tollgate, session, codeOf };
}

describe('runs', () => {
  test('give the prompt to the command, and its output to the transcript', async () => {
    const { session } = await setUp();
    const run = await session.run('pwd');
    expect(run).toMatchObject({ status: 'completed', output: '/workspace', error: null });
    expect((await session.events()).map(({ seq, type, run_id, data }) => [seq, type, run_id, data])).toEqual([
      [1, 'session.status', null, { status: 'idle', failure_code: null }],
      [2, 'session.status', run.id, { status: 'running', failure_code: null }],
      [3, 'run.started', run.id, { prompt: 'pwd' }],
      [4, 'message', run.id, { role: 'assistant', text: '/workspace' }],
      [5, 'run.finished', run.id, { status: 'completed', error: null }],
      [6, 'session.status', null, { status: 'idle', failure_code: null }],
    ]);
  });

  test('fail with the cause, and leave the session usable', async () => {
    const { tollgate, session } = await setUp({ config: { limits: { run_output_bytes: 200_000 } } });
    expect((await session.run('echo broken >&2; exit 4')).error).toEqual({
      code: 'harness_failed',
      message: 'The command exited with code 4: broken',
    });
    expect(await session.run('yes')).toMatchObject({ status: 'failed', error: { code: 'output_limit' } });
    expect((await session.run('true')).status).toBe('completed');

    const slow = await tollgate.newSession({ run_timeout_minutes: 0.002 });
    expect(await slow.run('sleep 100')).toMatchObject({ status: 'failed', error: { code: 'run_timeout' } });
    const missing = await tollgate.newSession({ command: ['no-such-program'] });
    expect((await missing.run('Go')).error.message).toContain('no-such-program: not found');
  });

  test('keep a very long line whole in the output, and in small events', async () => {
    const { session } = await setUp();
    expect((await session.run(`printf %0100000d 7; : ${'x'.repeat(200_000)}`)).output).toBe(
      '7'.padStart(100_000, '0'),
    );
    const events = await session.events();
    expect(
      events
        .filter(({ type }) => type === 'message')
        .map(({ data }) => data.text)
        .join(''),
    ).toHaveLength(100_000);
    expect(Math.max(...events.map(({ data }) => JSON.stringify(data).length))).toBeLessThanOrEqual(100_000);
  });

  test('are recorded as finished once a database that refused writes takes them again', async () => {
    const { tollgate, session } = await setUp();
    const run = await session.start('until [ -e go ]; do sleep 0.02; done');
    const mend = await failWrites(tollgate, 'update on runs');
    await session.sh('touch go');
    await expect.poll(() => tollgate.logs.join()).toContain('broken on purpose');
    await mend();
    expect((await session.finished(run)).status).toBe('completed');
  });

  test('go one at a time, and can be interrupted', async () => {
    const { tollgate, session } = await setUp();
    const replies = await Promise.all(
      [1, 2, 3].map(() => tollgate.call('POST', `${session.path}/runs`, { prompt: 'sleep 100' })),
    );
    expect(replies.map(({ status }) => status).sort()).toEqual([201, 409, 409]);
    expect((await session.act('interrupt')).status).toBe('idle');
    expect((await tollgate.get(`${session.path}/runs`)).data).toMatchObject([
      { status: 'interrupted', error: { code: 'interrupted' } },
    ]);
  });

  test('are refused, and not made, when the harness is not installed', async () => {
    const { tollgate, session, codeOf } = await setUp({}, { harness: 'claude-code', command: undefined });
    expect(await codeOf('runs', { prompt: 'Go' })).toBe('harness_not_installed');
    expect((await tollgate.get(`${session.path}/runs`)).data).toEqual([]);
  });
});

test('exec shares the files of runs, keeps to its time, and keeps only the start of a long output', async () => {
  const { session } = await setUp({ config: { limits: { exec_output_bytes: 10 } } });
  await session.run('echo home > ~/note');
  expect(await session.sh('cat ~/note -; exit 2', { stdin: 'in' })).toEqual({
    exit_code: 2,
    stdout: 'home\nin',
    stderr: '',
    timed_out: false,
    out_of_memory: false,
    out_of_disk: false,
    truncated: false,
  });
  expect(await session.sh('sleep 100', { timeout_seconds: 0.1 })).toMatchObject({ timed_out: true });
  expect(await session.sh('seq 100000')).toMatchObject({
    exit_code: 0,
    stdout: '1\n2\n3\n4\n5\n',
    truncated: true,
  });
});

describe('the life of a session', () => {
  test('a pause stops every process and keeps the files; a resume or a run wakes it', async () => {
    const { session, codeOf } = await setUp();
    const marker = `marker${randomHex(8)}`;
    const run = await session.start(`echo kept > file; bash -c 'exec -a ${marker} sleep 100'`);
    const exec = session.sh(`touch exec-started; sleep 100; : ${marker}`);
    await session.sh('until [ -e exec-started -a -s file ]; do sleep 0.02; done');

    expect(await session.act('pause')).toMatchObject({ status: 'paused', failure_code: null });
    await expect.poll(() => processesWith(marker)).toEqual([]);
    expect((await exec).exit_code).not.toBe(0);
    expect(await session.finished(run)).toMatchObject({
      status: 'interrupted',
      error: { code: 'session_paused' },
    });
    expect(await codeOf('exec', { command: ['true'] })).toBe('session_paused');

    expect((await session.act('resume')).status).toBe('idle');
    await session.act('pause');
    expect((await session.run('cat file')).output).toBe('kept');
  });

  test('it pauses after a day idle, and not before', async () => {
    const clock = manualClock();
    const { tollgate, session } = await setUp({ clock });
    clock.advance(1);
    const younger = await tollgate.newSession();
    clock.advance(DAY - 1);
    await expect.poll(session.get).toMatchObject({ status: 'paused' });
    expect((await younger.get()).status).toBe('idle');
  });

  test('ending it stops its run and deletes its files, and keeps its transcript', async () => {
    const { tollgate, session, codeOf } = await setUp({}, WITH_GITHUB);
    const run = await session.start('touch file; echo up; sleep 100');
    await session.untilSaid('up');
    expect(await Promise.all([session.act('end'), session.act('end')])).toMatchObject([
      { status: 'ended' },
      { status: 'ended' },
    ]);
    expect(readdirSync(join(tollgate.dataDir, 'volumes'))).toEqual([]);
    expect((await session.finished(run)).status).toBe('interrupted');
    expect([
      await codeOf('runs', { prompt: 'true' }),
      await codeOf('exec', { command: ['true'] }),
      await codeOf('resume'),
    ]).toEqual(Array(3).fill('session_not_active'));
    expect((await tollgate.call('GET', `${session.path}/files`)).status).toBe(409);
  });

  test('one that cannot be made leaves nothing behind', async () => {
    const tollgate = await startTollgate();
    await tollgate.post('/v1/secrets', { name: 'KEY', value: 'value' });
    const base = { harness: 'command', command: ['sh'] };
    await tollgate.post('/v1/environments', { ...base, name: 'secret', secrets: ['KEY'] });
    await tollgate.post('/v1/environments', {
      ...base,
      name: 'pin',
      tools: { composio: { connected_accounts: { github: 'work' } } },
    });
    await tollgate.delete('/v1/secrets/KEY');
    const errorOf = async (environment_id) =>
      (await tollgate.call('POST', '/v1/sessions', { environment_id })).body.error;
    expect(await errorOf('secret')).toMatchObject({ code: 'missing_secret' });
    expect(await errorOf('pin')).toMatchObject({
      code: 'no_connected_account',
      param: 'tools.composio.connected_accounts.github',
    });
    expect((await tollgate.get('/v1/sessions')).data).toEqual([]);
  });

  test("a second server on the same data leaves the first one's run alone, and can follow and interrupt it", async () => {
    const { tollgate, session } = await setUp();
    const run = await session.start('echo up; sleep 100');
    const there = (await startTollgate({ dataDir: tollgate.dataDir })).session(session.id);
    await there.untilSaid('up');
    expect((await there.get()).status).toBe('running');
    await there.act('interrupt');
    expect((await session.finished(run)).error.code).toBe('interrupted');
  });
});

describe('the event stream', () => {
  const open = (tollgate, session, headers) =>
    fetch(`${tollgate.url}${session.path}/events/stream`, {
      headers: { authorization: `Bearer ${tollgate.key}`, ...headers },
    });
  const eventsIn = async (response) =>
    Array.from((await response.text()).matchAll(/^id: (\d+)\nevent: .*\ndata: (.*)$/gm), ([, id, data]) => [
      Number(id),
      JSON.parse(data),
    ]);

  test('gives each event once and in order, resumes from Last-Event-ID, and ends with the session', async () => {
    const { tollgate, session } = await setUp();
    const live = await open(tollgate, session);
    await session.run('printf "a\\n\\nid: 99\\ndata: forged\\n"');
    await session.act('end');
    const all = (await session.events()).map((event) => [event.seq, event]);
    expect(await eventsIn(live)).toEqual(all);
    expect(await eventsIn(await open(tollgate, session, { 'last-event-id': '3' }))).toEqual(all.slice(3));
    expect((await open(tollgate, session, { 'last-event-id': 'x' })).status).toBe(400);
  });
});

describe('files', () => {
  test('go in over what is there, and come out, also while paused', async () => {
    const { tollgate, session } = await setUp();
    await tollgate.put(`${session.path}/files`, await tarOf({ 'a/one': '1', 'a/two': 'old' }));
    await tollgate.put(`${session.path}/files`, await tarOf({ 'a/two': '2', 'é x': '3' }));
    expect((await session.sh('cat a/one a/two "é x"; echo > made; ls -A')).stdout).toBe('123a\nmade\né x\n');
    await session.act('pause');
    const paths = [];
    await list({
      input: await tollgate.get(`${session.path}/files`),
      onEntry: ({ path }) => paths.push(path),
    });
    expect(paths.sort()).toEqual(['./', './a/', './a/one', './a/two', './made', './é x']);
  });

  test('a broken, cut or oversized upload changes nothing', async () => {
    const { tollgate, session } = await setUp({ config: { limits: { folder_bytes: 100_000 } } });
    const put = async (body) => (await tollgate.call('PUT', `${session.path}/files`, body)).body.error?.code;
    const tooLarge = await tarOf({ first: '1', second: 'x'.repeat(200_000) });
    expect(await put('not a tar archive')).toBe('invalid_archive');
    expect(await put(tooLarge.subarray(0, 50_000))).toBe('invalid_archive');
    expect(await put(tooLarge)).toBe('request_too_large');
    expect(await put(new Blob([tooLarge]).stream())).toBe('request_too_large');
    expect((await session.sh('ls -A')).stdout).toBe('');
  });

  test("a link that the agent planted leads the server to none of the host's files", async () => {
    const { tollgate, session } = await setUp();
    const outside = scratchFolder({ precious: 'of the host' });
    await session.sh(`ln -s ${outside} folder; ln -s ${outside}/precious file`);
    expect(String(await tollgate.get(`${session.path}/files`))).not.toContain('of the host');
    await tollgate.call('PUT', `${session.path}/files`, await tarOf({ 'folder/planted': '' }));
    expect(readdirSync(outside)).toEqual(['precious']);
  });

  test('an upload that clashes with a folder names it, and changes nothing', async () => {
    const { tollgate, session } = await setUp();
    await session.sh('echo old > a; mkdir m');
    for (const [files, clash] of [
      [{ a: 'new', m: '' }, '"m"'],
      [{ 'a/b': '', z: '' }, '"a"'],
    ]) {
      expect(
        (await tollgate.call('PUT', `${session.path}/files`, await tarOf(files))).body.error.message,
      ).toContain(`${clash} is a folder in only one`);
    }
    expect((await session.sh('cat a; ls -A')).stdout).toBe('old\na\nm\n');
  });

  test('a careless chmod loses neither the files nor the session', async () => {
    const { tollgate, session } = await setUp();
    await session.sh('mkdir a; echo precious > a/file; chmod 000 a/file a .');
    expect(String(await tollgate.get(`${session.path}/files`))).toContain('precious');
    await session.sh('chmod 000 a .');
    await tollgate.put(`${session.path}/files`, await tarOf({ 'a/more': 'more' }));
    expect((await session.sh('cat a/*')).stdout).toBe('precious\nmore');
  });

  test('a download that stalls, or was only a HEAD, does not hold the session', async () => {
    const { tollgate, session } = await setUp();
    await session.sh('head -c 50000000 /dev/urandom > large');
    const request = (method) =>
      fetch(`${tollgate.url}${session.path}/files`, {
        method,
        headers: { authorization: `Bearer ${tollgate.key}` },
      });
    const download = await request('GET');
    await request('HEAD');
    // Meanwhile, the buffers of the download fill.
    await session.sh('sleep 1');
    await expect.poll(() => readTable(tollgate, 'leases')).toMatchObject([{ kind: 'files' }]);
    expect((await session.act('end')).status).toBe('ended');
    await expect(download.arrayBuffer()).rejects.toThrow();
  });
});
