import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { filesIn, git, repository, sessionOn } from '../support/projects.ts';
import { scratchFolder, writeFiles } from '../support/scratch.ts';
import { startTollgate } from '../support/server.ts';

const TOKEN = 'npm_aStoredValue0123456789';

test('the API lists what changed since the copy, and gives its diff and single files', async () => {
  const folder = repository({
    '.gitignore': 'out\n',
    a: 'old\n',
    b: 'stays the same\n',
    gone: 'x\n',
    dirty: '',
  });
  writeFiles(folder, { dirty: "the user's own edit" });
  const tollgate = await startTollgate();
  const session = await sessionOn(tollgate, folder);
  expect(await session.client.changes.list(session.id)).toEqual([]);
  await session.agent(`
    echo new >a; git commit -qam All; mv b c; rm gone; printf '\\0\\1' >bin; chmod +x bin
    mkdir out; echo built >out/x; ln -s /etc etc; mkfifo pipe`);

  const { data, has_more } = await tollgate.get(`${session.path}/changes?limit=4`);
  expect([data, has_more]).toMatchObject([
    [
      { path: 'a', status: 'modified', additions: 1, deletions: 1 },
      { path: 'bin', status: 'added', old_mode: null, mode: 'executable', additions: null },
      { path: 'c', status: 'renamed', old_path: 'b', additions: 0 },
      { path: 'etc', mode: 'link' },
    ],
    true,
  ]);
  expect((await tollgate.get(`${session.path}/changes?after=etc`)).data).toMatchObject([
    { path: 'gone', status: 'deleted', deletions: 1 },
  ]);
  execFileSync('git', ['apply', '--exclude=etc'], {
    cwd: folder,
    input: await tollgate.get(`${session.path}/changes/diff?binary=true`),
  });
  expect(filesIn(folder)).toEqual({
    '.gitignore': 'out\n',
    a: 'new\n',
    c: 'stays the same\n',
    bin: '\0\x01',
    dirty: "the user's own edit",
  });

  const file = async (query) => {
    const { status, body } = await tollgate.call('GET', `${session.path}/files/content?path=${query}`);
    return status === 200 ? String(body) : status;
  };
  const queries = [
    'a',
    'a&version=original',
    'out/x',
    'etc',
    'etc/passwd',
    'pipe',
    'c&version=original',
    '../baseline/index',
  ];
  expect(await Promise.all(queries.map(file))).toEqual([
    'new\n',
    'old\n',
    'built\n',
    '/etc',
    404,
    404,
    404,
    400,
  ]);
});

test('changes past the limit are refused, and all the work can still be fetched', async () => {
  const tollgate = await startTollgate({ config: { limits: { folder_bytes: 100_000 } } });
  const session = await sessionOn(tollgate, repository({ a: '' }));
  await session.agent('git commit -q --allow-empty -m Mine; head -c 200000 /dev/zero >large');
  await expect(session.apply()).rejects.toThrow('limits.folder_bytes');
  const copy = scratchFolder();
  await session.fetch(copy);
  expect([filesIn(copy).large.length, git(copy, 'log', '--format=%s')]).toEqual([200_000, 'Mine\nFirst\n']);
});

test('the agent gets the committed version of a tracked file that was left out', async () => {
  const tollgate = await startTollgate();
  await tollgate.post('/v1/secrets', {
    name: 'NPM_TOKEN',
    value: TOKEN,
    bindings: [{ host: 'example.com' }],
  });
  const folder = repository({ 'app/[c]onfig': 'token = ""\n', a: 'old\n' });
  git(folder, 'config', 'core.autocrlf', 'true');
  const mine = { 'app/[c]onfig': `token = "${TOKEN}"\r\n`, untracked: TOKEN, a: 'old\r\n' };
  writeFiles(folder, mine);
  const session = await sessionOn(tollgate, folder);
  expect(session.printed).toMatch(
    /onfig: it holds the secret NPM_TOKEN. The agent gets its committed version/,
  );
  expect(session.printed).toContain('Left out untracked: it holds the secret NPM_TOKEN.\n');

  expect(await session.agent('git restore .; ls; cat app/*')).toBe('a\napp\ntoken = ""\r\n');
  expect([(await session.apply()).code, filesIn(folder)]).toEqual([0, mine]);
  await session.agent('echo new >a; git commit -qam Second');
  await session.apply({ branch: 'work' });
  expect(git(folder, 'diff', '--name-status', 'trunk', 'work')).toBe('M\ta\n');
});

test('a value that Tollgate stores or issued stays out of the sandbox, and its file is named', async () => {
  const tollgate = await startTollgate();
  await tollgate.post('/v1/secrets', {
    name: 'NPM_TOKEN',
    value: TOKEN,
    bindings: [{ host: 'registry.example.com' }],
  });
  const { key } = await tollgate.post('/v1/api_keys', { name: 'mcp', kind: 'member' });
  const everything =
    'find . -printf "%p %l\\n"; find . -type f -exec cat {} +; git cat-file --batch-all-objects --batch';

  const folder = repository({ 'old config.py': `token = "${TOKEN}"\n`, a: 'old\n' });
  git(folder, 'rm', 'old config.py');
  git(folder, 'commit', '-m', 'Second');
  git(folder, 'gc', '--quiet');
  const mine = { '.mcp.json': JSON.stringify({ authorization: `Bearer ${key}` }), [`${TOKEN}/x`]: '' };
  writeFiles(folder, mine);
  const session = await sessionOn(tollgate, folder);
  expect(session.printed).toContain('Left out .mcp.json: it holds a Tollgate key.');
  expect(session.printed).toContain(
    'Left out the history, but for its newest commit: old config.py in a commit holds the secret NPM_TOKEN.',
  );
  expect(session.printed + (await session.agent(everything))).not.toMatch(new RegExp(`${TOKEN}|${key}`));
  expect(
    await session.agent('git log --format=%s; git status --short; echo new >a; git commit -qam Third'),
  ).toBe('Second\n');
  await session.apply();
  await session.apply({ branch: 'work' });
  expect([filesIn(folder), git(folder, 'log', '--format=%s', 'work')]).toEqual([
    { ...mine, a: 'new\n' },
    'Third\nSecond\nFirst\n',
  ]);

  const tracked = await sessionOn(tollgate, repository({ 'config.py': TOKEN, a: '' }));
  expect(tracked.printed).toMatch(/Left out config.py: .*\nLeft out the history: config.py in a commit/);
  expect(await tracked.agent(everything)).not.toContain(TOKEN);
  expect(await tracked.agent('git add .; git commit -qm Mine; git ls-files')).toBe('a\n');
});
