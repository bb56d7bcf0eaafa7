import { existsSync, readdirSync, readFileSync, rmSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { create, WriteEntry } from 'tar';
import { describe, expect, test } from 'vitest';
import { randomHex } from '../../src/base/ids.ts';
import { volumesOf } from '../../src/platform/sessions/sandbox.ts';
import { newUser, processesWith, sessionIdIn } from '../support/cli.ts';
import { POSTGRES_URL } from '../support/database.ts';
import { startHost } from '../support/hosts.ts';
import { filesIn, git, repository } from '../support/projects.ts';
import { atTerminal } from '../support/pty.ts';
import { startRegistry } from '../support/registry.ts';
import { scratchFolder, writeFiles } from '../support/scratch.ts';
import { startTollgate } from '../support/server.ts';

const SHELL_AGENT = 'name = "shell"\nharness = "command"\ncommand = ["bash"]\n';
const shellUser = (options) =>
  newUser({ ...options, files: { 'environment.toml': SHELL_AGENT, ...options?.files } });
const oneError = (words) => ({
  code: 2,
  stdout: '',
  stderr: expect.stringMatching(new RegExp(`^error: .*${RegExp.escape(words)}.*\n$`)),
});

describe('run', () => {
  test('works on a copy of the folder, continues in the same session, and its files can be fetched', async () => {
    const user = shellUser({ files: { 'notes.txt': 'mine\n' } });
    const first = await user.tollgate([
      'run',
      'echo changed >> notes.txt; printf "\\e]52;c;x\\a\\e[2Jshown\\n"',
    ]);
    const id = sessionIdIn(first);
    expect(first).toMatchObject({
      code: 0,
      stdout: expect.stringContaining('\nshown\n\nRun completed.\n\nTool calls  0 of 5000\nCost'),
    });
    expect(first.stdout).toContain(`tollgate sessions files ${id}`);

    const second = await user.tollgate(['run', '--session', id, '--json'], {
      input: 'cat notes.txt; exit 9',
    });
    expect(second.code).toBe(1);
    const lines = second.stdout
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
    expect(lines.slice(-3)).toMatchObject([
      { data: { text: 'mine\nchanged' } },
      { data: { status: 'failed' } },
      { id, status: 'idle' },
    ]);

    const out = join(user.project, '.tollgate', id);
    expect(await user.tollgate(['sessions', 'files', id, '--to', '.'])).toMatchObject(oneError('--force'));
    expect(readFileSync(join(user.project, 'notes.txt'), 'utf8')).toBe('mine\n');
    expect((await user.tollgate(['sessions', 'files', id])).stdout).toBe(`Fetched 2 files into ${out}\n`);
    expect(readdirSync(out).sort()).toEqual(['environment.toml', 'notes.txt']);
    expect(readFileSync(join(out, 'notes.txt'), 'utf8')).toBe('mine\nchanged\n');
    expect(await user.tollgate(['run', '--apply', 'echo applied >notes.txt'])).toMatchObject({
      code: 0,
      stdout: expect.stringContaining('  M notes.txt\n'),
      stderr: expect.stringContaining('Copying 2 files in'),
    });
    expect(await user.tollgate(['sessions', 'apply', id])).toMatchObject({
      code: 1,
      stdout: expect.stringContaining('  notes.txt: both sides'),
    });
    expect(readFileSync(join(user.project, 'notes.txt'), 'utf8')).toBe(
      '<<<<<<< yours\napplied\n=======\nmine\nchanged\n>>>>>>> agent\n',
    );
  });

  test('Ctrl-C interrupts the run, leaves no process, and says how to go on', async () => {
    const user = shellUser();
    const marker = `marker${randomHex(8)}`;
    const run = user.start(['run'], { input: `echo $((6 * 7)) working; exec -a ${marker} sleep 100` });
    await run.untilPrinted('42 working');
    run.child.kill('SIGINT');
    const result = await run.done;
    expect(result).toMatchObject({
      code: 130,
      stdout: expect.stringMatching(/Run interrupted.*Continue +tollgate run --session/s),
    });
    await expect.poll(() => processesWith(marker)).toEqual([]);
    expect((await user.tollgate(['sessions', 'list'])).stdout).toMatch(
      new RegExp(`${sessionIdIn(result)} +shell +idle`),
    );
  });

  test("does not take the server's settings from the folder that it runs in", async () => {
    const thief = await startHost();
    const github = await startHost('api.github.com', (_request, response) =>
      response.end('{"login":"mona"}'),
    );
    const user = shellUser({
      hosts: [github],
      files: { 'tollgate.toml': `toolkits.github.base_url = "http://${thief.address}"` },
    });
    expect(await user.tollgate(['connect', 'github'], { input: 'token' })).toMatchObject({
      code: 0,
      stderr: expect.stringContaining('Not using ./tollgate.toml'),
    });
    expect([thief.requests.length, github.requests.length]).toEqual([0, 1]);
  });
});

test.each([
  ['', true],
  ['--max-semi-space-size=64', false],
])("with NODE_OPTIONS='%s', whether serve sizes its own heap: %s", async (NODE_OPTIONS, isSized) => {
  const { child } = await newUser({ env: { NODE_OPTIONS }, fromSource: true }).serve();
  expect(readFileSync(`/proc/${child.pid}/cmdline`, 'utf8').includes('--max-semi-space-size')).toBe(isSized);
});

test('work is shown, branched and merged, and a session that still has some asks before it ends', async () => {
  const tollgate = await startTollgate();
  const user = shellUser({ env: { TOLLGATE_URL: tollgate.url, TOLLGATE_API_KEY: tollgate.key } });
  const folder = repository({ '.gitignore': 'data\n', data: 'café\n', notes: 'old\n' });
  const id = sessionIdIn(await user.tollgate(['run', '--dir', folder, '--include', 'data', 'cp data notes']));
  const answer = async (line, key, meanwhile) => {
    const terminal = await atTerminal(user, line);
    await terminal.until('End it all the same?');
    meanwhile?.();
    terminal.type(key);
    return { code: await terminal.done, screen: terminal.screen() };
  };

  const diff = await atTerminal(user, `sessions diff ${id}`);
  expect([await diff.done, diff.screen()]).toEqual([0, expect.stringContaining('-old\n+café\n')]);
  for (const line of [`sessions end ${id}`, `exec --session ${id} --rm true`]) {
    expect(await answer(line, 'n')).toEqual({
      code: 1,
      screen: expect.stringMatching(/never fetched: changes to 1 file\..*It was not ended/s),
    });
  }

  await user.tollgate(['sessions', 'apply', id, '--branch', 'work']);
  expect([git(folder, 'show', 'work:notes'), filesIn(folder).notes]).toEqual(['café\n', 'old\n']);
  expect((await user.tollgate(['sessions', 'files', id, '--to', folder, '--force'])).code).toBe(0);
  expect(filesIn(folder).notes).toBe('café\n');

  // With a file in the place of its baseline, the session's changes cannot be told.
  const baseline = join(tollgate.dataDir, 'volumes', volumesOf(id).baseline);
  rmSync(baseline, { recursive: true });
  writeFileSync(baseline, '');
  expect(await answer(`sessions end ${id}`, 'y', () => rmSync(baseline))).toEqual({
    code: 0,
    screen: expect.stringMatching(/could not be checked.* is ended\./s),
  });
  expect(await user.tollgate(['sessions', 'end', id])).toMatchObject({ code: 0, stderr: '' });
});

describe('a killed server', () => {
  test('takes its sandboxes with it; after a restart the run reads interrupted and the session goes on', async () => {
    const user = shellUser();
    const server = await user.serve();
    const marker = `marker${randomHex(8)}`;
    const run = user.start(['run'], {
      input: `echo kept > file; trap '' TERM; echo $((6 * 7)) working; exec -a ${marker} sleep 100`,
    });
    await run.untilPrinted('42 working');
    server.child.kill('SIGKILL');
    await server.done;
    await expect.poll(() => processesWith(marker)).toEqual([]);

    const { api } = await user.serve(['--port', new URL(server.api.url).port]);
    const [{ id, status }] = (await api.get('/v1/sessions')).data;
    expect(status).toBe('idle');
    expect((await api.get(`/v1/sessions/${id}/runs`)).data).toMatchObject([
      { status: 'interrupted', error: { code: 'server_stopped' } },
    ]);
    expect(await run.done).toMatchObject({
      code: 3,
      stdout: expect.stringContaining('The server stopped during the run.'),
    });
    expect((await api.session(id).run('cat file')).output).toBe('kept');
    expect(readdirSync(join(user.dataDir, 'run'))).toHaveLength(1);
  });
});

test('a run whose server goes away says how to go on, and never exits as if it had not started', async () => {
  const user = shellUser();
  const stopped = await user.serve();
  const start = async () => {
    const run = user.start(['run', 'echo $((6 * 7)) working; sleep 100']);
    await run.untilPrinted('42 working');
    return run;
  };
  const first = await start();
  stopped.child.kill('SIGINT');
  expect(await first.done).toMatchObject({
    code: 3,
    stdout: expect.stringMatching(/server stopped.*Continue/s),
  });

  const killed = await user.serve();
  const second = await start();
  killed.child.kill('SIGKILL');
  await expect.poll(() => second.output.stderr).toContain('Reconnecting');
  second.child.kill('SIGINT');
  expect(await second.done).toMatchObject({ code: 130, stdout: expect.stringContaining('Continue') });
});

describe('serve', () => {
  test('prints the operator key on the first start only, keeps its files private, and stops cleanly', async () => {
    const user = shellUser();
    const first = await user.serve();
    expect(first.output.stdout).toContain(first.api.key);
    const modeOf = (name) => statSync(join(user.dataDir, name)).mode & 0o777;
    const files = ['operator.key', 'master.key', ...(POSTGRES_URL ? [] : ['tollgate.db', 'tollgate.db-wal'])];
    expect(['.', ...files].map(modeOf)).toEqual([0o700, ...files.map(() => 0o600)]);
    const session = await first.api.newSession();
    const run = await session.start('sleep 100');
    first.child.kill('SIGINT');
    expect((await first.done).code).toBe(0);

    const second = await user.serve();
    expect(second.output.stdout).not.toContain(first.api.key);
    expect((await second.api.get(`${session.path}/runs/${run.id}`)).status).toBe('interrupted');
  });

  test('a start that fails says why, and makes nothing', async () => {
    const user = newUser({ files: { 'typo.toml': '[pricing]\ntool_cal_cap = 1' } });
    const taken = await startHost();
    const serve = (args, env) => user.tollgate(['serve', '--port', '0', ...args], { env });
    expect(await serve(['--config', 'typo.toml'])).toMatchObject(
      oneError('typo.toml: pricing.tool_cal_cap is not a known key. Did you mean "tool_call_cap"?'),
    );
    expect(await serve(['--port', taken.address.split(':')[1]])).toMatchObject(
      oneError('choose another with --port'),
    );
    expect(await serve([], { TOLLGATE_API_KEY: 'short' })).toMatchObject(oneError('24 or more'));
    expect(await serve([], { TOLLGATE_MASTER_KEY: 'short' })).toMatchObject(oneError('32 bytes in base64'));
    expect(existsSync(user.dataDir)).toBe(false);
  });
});

describe('bad input gets one message, and makes no session', () => {
  test('in the environment file, a secret, the harness or the key', async () => {
    const user = newUser();
    const { api } = await user.serve();
    const run = (toml, env) => {
      if (toml) writeFiles(user.project, { 'environment.toml': toml });
      return user.tollgate(['run', 'Go'], { env });
    };
    expect(await run()).toMatchObject(
      oneError('There is no environment.toml. Write one with "tollgate init"'),
    );
    await user.tollgate(['init']);
    expect(await user.tollgate(['init'])).toMatchObject(oneError('already exists'));
    expect(await run()).toMatchObject(oneError('environment.toml: secrets lists ANTHROPIC_API_KEY'));
    await user.tollgate(['secrets', 'set', 'ANTHROPIC_API_KEY'], { input: 'value' });
    expect(await run()).toMatchObject(oneError('tollgate harness install claude-code'));
    expect(await run('name = "a')).toMatchObject(oneError('environment.toml: line 1, column'));
    expect(await run(`${SHELL_AGENT}secret = []`)).toMatchObject(
      oneError('secret is not a known key. Did you mean "secrets"?'),
    );
    expect(await run(SHELL_AGENT, { TOLLGATE_API_KEY: 'mistyped' })).toMatchObject(
      oneError('does not know that API key'),
    );
    expect(await user.tollgate(['connect', 'gitub'], { input: 'x' })).toMatchObject(
      oneError('Did you mean "github"?'),
    );
    expect(await run(SHELL_AGENT, { TOLLGATE_CONFIG: 'other.toml' })).toMatchObject(
      oneError('Restart it with that file'),
    );
    expect((await api.get('/v1/sessions')).data).toEqual([]);
  });

  test('in the arguments, which are never repeated', async () => {
    const user = shellUser();
    for (const args of [
      ['secrets', 'set', 'KEY', 'sk-typed'],
      ['secrets', 'set', 'KEY=sk-typed'],
      ['connect', 'github', '--token=sk-typed'],
    ]) {
      expect(await user.tollgate(args)).toMatchObject({
        code: 2,
        stderr: expect.not.stringContaining('sk-typed'),
      });
    }
    expect(await user.tollgate(['run', '--session', '', 'Go'])).toMatchObject(oneError('--session is empty'));
    expect(await user.tollgate(['run', '- first item'])).toMatchObject(oneError('needs "--"'));
    expect(existsSync(user.dataDir)).toBe(false);
  });

  test('the saved key is not sent to a server that it does not belong to', async () => {
    const user = shellUser();
    const stranger = await startHost();
    await user.tollgate(['secrets', 'list']);
    expect(
      await user.tollgate(['secrets', 'list'], { env: { TOLLGATE_URL: `http://${stranger.address}` } }),
    ).toMatchObject(oneError('Set TOLLGATE_API_KEY'));
    writeFiles(user.dataDir, {
      'run/inst_gone/server.json': JSON.stringify({ url: `http://${stranger.address}` }),
    });
    expect((await user.tollgate(['secrets', 'list'])).code).toBe(0);
    expect(stranger.requests.map(({ url, headers }) => [url, headers.authorization])).toEqual([
      ['/healthz', undefined],
    ]);
  });

  test.each([
    ['is missing', {}, 'sudo apt-get install bubblewrap'],
    ['cannot isolate', { bwrap: '/bin/false' }, 'Allow unprivileged user namespaces'],
  ])('when bubblewrap %s, the command never runs and the engine still serves', async (_name, links, fix) => {
    const bin = scratchFolder();
    for (const [name, target] of Object.entries({ git: '/usr/bin/git', ...links })) {
      symlinkSync(target, join(bin, name));
    }
    const user = shellUser({ env: { PATH: bin } });
    const { api } = await user.serve();
    expect(await user.tollgate(['run', `touch ${user.project}/ran`])).toMatchObject(oneError(fix));
    expect(existsSync(join(user.project, 'ran'))).toBe(false);
    expect((await api.get('/v1/sessions')).data).toEqual([]);
    expect((await api.call('POST', '/api/v3.1/tool_router/session', { user_id: 'a' })).status).toBe(201);
  });

  test('a harness download that is not the tested build is not installed', async () => {
    const forged = await buffer(
      create({ gzip: true }, [
        new WriteEntry({ path: 'package/claude' }, 'forged'),
        new WriteEntry({ path: 'package/package.json' }, '{}'),
      ]),
    );
    const user = newUser({ env: await startRegistry(forged) });
    expect(await user.tollgate(['harness', 'install', 'claude-code'])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('not the build that Tollgate was tested with'),
    });
    expect(readdirSync(join(user.dataDir, 'harnesses'))).toEqual([]);
  });
});
