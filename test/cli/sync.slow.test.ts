import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { startForge } from '../support/forge.ts';
import { filesIn, git, repository, sessionOn } from '../support/projects.ts';
import { scratchFolder, writeFiles } from '../support/scratch.ts';
import { startTollgate } from '../support/server.ts';

const TOKEN = 'npm_aStoredValue0123456789';
const lines = (first, last) => `${first}\n2\n3\n4\n5\n${last}\n`;
const changesOf = async ({ client, id }) => (await client.changes.list(id)).map(({ path }) => path);

test("sync merges the user's files and commits, and the changes stay the agent's alone", async () => {
  const folder = repository({
    '.gitignore': 'local\n',
    both: lines(1, 6),
    gone: 'x\n',
    moved: lines('a', 'b'),
  });
  writeFiles(folder, { local: 'one\n' });
  const tollgate = await startTollgate();
  await tollgate.post('/v1/secrets', { name: 'NPM_TOKEN', value: TOKEN });
  const session = await sessionOn(tollgate, folder, { include: ['local'] });
  await session.agent('sed -i s/1/agent/ both; mv moved renamed');

  rmSync(join(folder, 'gone'));
  writeFiles(folder, { both: lines(1, 'user'), moved: lines('a', 'edited'), 'new/file': 'new\n' });
  git(folder, 'add', '.');
  git(folder, 'commit', '-m', 'Second');
  writeFiles(folder, { local: 'two\n', '.env': 'KEY=abcdef\n', leak: TOKEN });
  const { code, printed } = await session.sync();
  expect([code, printed]).toEqual([0, expect.stringContaining('4 files: both, local, moved, new/file')]);
  expect(printed).toContain('Left out leak: it holds');
  expect(await session.agent('ls -A; cat both renamed local; git log -1 --format=%s; git status -s')).toBe(
    `.git\n.gitignore\nboth\nlocal\nnew\nrenamed\n${lines('agent', 'user')}${lines('a', 'edited')}two\nSecond\n M both\n D moved\n?? renamed\n`,
  );
  expect(await changesOf(session)).toEqual(['both', 'renamed']);
  for (const name of ['.env', 'leak']) rmSync(join(folder, name));
  await expect(session.sync({ dir: scratchFolder({ other: 'project' }) })).rejects.toThrow(
    'few of the files',
  );

  // Both have commits now.
  await session.agent('git add -A; git commit -qm Agent');
  writeFiles(folder, { third: '3\n' });
  git(folder, 'add', '.');
  git(folder, 'commit', '-m', 'Third');
  expect((await session.sync()).printed).toContain("merged with the agent's");
  expect(await session.agent('git status -s')).toBe('');
  await session.apply({ branch: 'work' });
  expect(git(folder, 'diff', '--name-only', 'trunk', 'work')).toBe('both\nrenamed\n');
});

test('a conflict changes nothing, until the user has settled it', async () => {
  const folder = repository({ '.gitignore': 'out\n', both: lines(1, 6), mine: 'old\n' });
  const session = await sessionOn(await startTollgate(), folder);
  await session.agent('sed -i s/1/agent/ both; mkdir out; echo built >out/x');
  writeFiles(folder, { both: lines('user', 6), mine: 'new\n', out: 'a file\n' });
  expect(await session.sync({ include: ['out'] })).toEqual({
    code: 1,
    printed: expect.stringContaining("conflict with the agent's in: both, out"),
  });
  expect(await session.agent('cat both mine out/x')).toBe(`${lines('agent', 6)}old\nbuilt\n`);

  expect((await session.apply()).code).toBe(1);
  writeFiles(folder, { both: lines('settled', 6) });
  await session.agent('sed -i s/6/later/ both');
  expect((await session.sync()).code).toBe(0);
  expect(await session.agent('cat both mine')).toBe(`${lines('settled', 'later')}new\n`);
  expect((await session.sync()).printed).toContain('Nothing new');

  // What was synced does not come back over the user's later edits.
  writeFiles(folder, { mine: 'newer\n' });
  expect((await session.apply()).code).toBe(0);
  expect(filesIn(folder)).toMatchObject({ both: lines('settled', 'later'), mine: 'newer\n' });
});

test('a cloned session takes no folder that is behind it, and keeps a submodule that the folder lacks', async () => {
  const forge = await startForge('git.example', 'acme/shop', { a: 'a\n', b: 'b\n', c: 'c\n', d: 'd\n' });
  forge.token = TOKEN;
  const folder = scratchFolder();
  git(folder, 'clone', forge.bare, '.');
  writeFiles(forge.work, { a: 'newer\n', '.gitmodules': '[submodule "lib"]\npath = lib\nurl = ./\n' });
  git(forge.work, 'add', '.');
  git(
    forge.work,
    'update-index',
    '--add',
    '--cacheinfo',
    `160000,${git(folder, 'rev-parse', 'HEAD').trim()},lib`,
  );
  git(forge.work, 'commit', '-m', "A colleague's");
  git(forge.work, 'push', forge.bare, 'HEAD');
  const tollgate = await startTollgate({ hosts: [forge] });
  await tollgate.post('/v1/secrets', { name: 'TOKEN', value: TOKEN });
  const environment = { repositories: [{ url: 'https://git.example/acme/shop.git', secret: 'TOKEN' }] };
  const session = await sessionOn(tollgate, folder, { environment, copy: false });
  await session.agent('echo agent >b');
  // So that the folder is taken for the project's, though it lacks the submodule's files.
  await session.apply();
  await expect(session.sync({ dir: folder })).rejects.toThrow('Pull it');

  git(folder, 'pull', '--ff-only');
  writeFiles(folder, { c: 'user\n' });
  git(folder, 'commit', '-m', 'Mine', 'c');
  expect((await session.sync({ dir: folder })).code).toBe(0);
  expect(await session.agent('cat a b c lib/a; git log -1 --format=%s')).toBe(
    'newer\nagent\nuser\na\nMine\n',
  );
});
