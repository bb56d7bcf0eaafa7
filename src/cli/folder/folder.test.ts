import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync, readlinkSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { Readable } from 'node:stream';
import { create, extract } from 'tar';
import { expect, test } from 'vitest';
import { scratchFolder, writeFiles } from '../../../test/support/scratch.ts';
import { packFolder } from './pack.ts';
import { unpackFolder } from './unpack.ts';

const IDENTITY = ['-c', 'user.name=Test', '-c', 'user.email=test@example.com', '-c', 'commit.gpgsign=false'];
const git = (cwd, ...args) => execFileSync('git', [...IDENTITY, ...args], { cwd, stdio: 'pipe' }).toString();

async function copyOf(folder) {
  const copy = scratchFolder();
  await using packed = await packFolder(folder, 1e6, true);
  await extract({ input: packed.tar, cwd: copy, preservePaths: true });
  const entries = readdirSync(copy, { recursive: true, withFileTypes: true }).filter(
    (entry) => !entry.isDirectory(),
  );
  const paths = entries.map((entry) => relative(copy, join(entry.parentPath, entry.name)));
  return { copy, files: paths.filter((path) => !path.startsWith('.git/')).sort(), paths };
}

test('applies .gitignore outside a repository too, and keeps odd names', async () => {
  const folder = scratchFolder({
    '.gitignore': '.env\n',
    '.env': 'KEY=1',
    '@types/é "x".ts': '',
    '-rf': '',
    'a\nb': '',
  });
  expect((await copyOf(folder)).files).toEqual(['-rf', '.gitignore', '@types/é "x".ts', 'a\nb']);
});

test('takes tracked and new files, and nested repositories by their own rules', async () => {
  const folder = scratchFolder({
    '.gitignore': '*.log\n',
    'kept.log': '',
    'other.log': '',
    gone: '',
    'lib/.gitignore': 'out\n',
    'lib/out': '',
    'lib/in': '',
  });
  git(folder, 'init');
  git(join(folder, 'lib'), 'init');
  git(folder, 'add', '-f', 'kept.log', 'gone');
  rmSync(join(folder, 'gone'));
  expect((await copyOf(folder)).files).toEqual(['.gitignore', 'kept.log', 'lib/.gitignore', 'lib/in']);
});

function repository(files) {
  const folder = scratchFolder(files);
  git(folder, 'init', '--initial-branch=trunk');
  git(folder, 'add', '.');
  git(folder, 'commit', '-m', 'First');
  return folder;
}

test('brings the history and the remotes, but no credential from the config, the hooks or a stash', async () => {
  const folder = repository({ '.gitignore': '.env\n', '.env': 'SECRET' });
  const remotes = {
    a: 'https://mona:SECRET@github.com/mona/shop.git',
    b: 'ssh://git:SECRET@example.com/x.git',
    c: 'https://example.com/x.git?private_token=SECRET',
    d: 'https://mona:1/SECRET@example.com/x.git',
    e: 'git@github.com:mona/shop.git',
  };
  for (const [name, url] of Object.entries(remotes)) git(folder, 'remote', 'add', name, url);
  git(folder, 'config', 'http.extraheader', 'Authorization: Bearer SECRET');
  git(folder, 'stash', '--all');
  writeFiles(folder, { '.git/hooks/pre-push': 'echo SECRET' });

  const { copy, paths } = await copyOf(folder);
  expect(git(copy, 'log', '--format=%s') + git(copy, 'status', '--short', '--branch')).toBe(
    'First\n## trunk\n',
  );
  expect(git(copy, 'config', '--get-regexp', 'url$').trim().split('\n')).toEqual([
    'remote.a.url https://github.com/mona/shop.git',
    'remote.b.url ssh://git@example.com/x.git',
    'remote.c.url https://example.com/x.git',
    'remote.e.url git@github.com:mona/shop.git',
  ]);
  expect(paths.filter((path) => readFileSync(join(copy, path), 'latin1').includes('SECRET'))).toEqual([]);
  expect(git(copy, 'cat-file', '--batch-all-objects', '--batch')).not.toContain('SECRET');
});

test('a detached worktree brings its history, and a subfolder only the remote', async () => {
  const folder = repository({ 'lib/file': '' });
  git(folder, 'remote', 'add', 'origin', 'https://github.com/mona/shop.git');
  const worktree = scratchFolder();
  git(folder, 'worktree', 'add', '--detach', worktree);
  expect(git((await copyOf(worktree)).copy, 'log', '--format=%s')).toBe('First\n');

  const { copy, files } = await copyOf(join(folder, 'lib'));
  expect([files, git(copy, 'remote'), git(copy, 'for-each-ref')]).toEqual([['file'], 'origin\n', '']);
});

test('refuses a folder that it cannot copy whole, and says why', async () => {
  const folder = repository({ '.gitignore': 'build\n', 'build/out': '', 'large.bin': 'x'.repeat(2000) });
  await expect(packFolder(folder, 1000, true)).rejects.toThrow('The largest files are large.bin (2 KB)');
  await expect(copyOf(join(folder, 'build'))).rejects.toThrow('git ignores all of it');
  await expect(copyOf(join(folder, 'large.bin'))).rejects.toThrow('Check --dir');
  writeFileSync(Buffer.from(`${folder}/caf\xe9`, 'latin1'), '');
  await expect(copyOf(folder)).rejects.toThrow('its name is not UTF-8');
});

test('copies a link as a link, and never a data folder', async () => {
  const outside = scratchFolder({ id_rsa: 'private' });
  const folder = scratchFolder({ 'data/tollgate.db': '', 'data/master.key': '', 'data/volumes/a/b': '' });
  symlinkSync(join(outside, 'id_rsa'), join(folder, 'link'));
  const { copy, files } = await copyOf(folder);
  expect(files).toEqual(['link']);
  expect(readlinkSync(join(copy, 'link'))).toBe(join(outside, 'id_rsa'));
});

const archiveOf = (folder) => Readable.fromWeb(create({ cwd: folder }, ['.']));

test("fetches an agent's commits without its hooks or config", async () => {
  const work = repository({ file: '', 'lib/.git/config': '' });
  writeFiles(work, { '.git/objects/info/alternates': '/elsewhere' });
  const target = scratchFolder();
  await unpackFolder(archiveOf(work), target);
  expect(git(target, 'log', '--format=%s')).toBe('First\n');
  expect(
    readdirSync(target, { recursive: true }).filter((path) => /config|hooks|alternates/.test(path)),
  ).toEqual([]);
});

test("over a user's folder, it leaves their repository, settings and links out of the folder alone", async () => {
  const work = repository({ file: 'new', 'environment.toml': 'more grants' });
  const target = scratchFolder({ file: 'old', 'environment.toml': 'mine', '.git/HEAD': 'mine' });
  for (const folder of [work, target]) symlinkSync('/usr/share/doc', join(folder, 'docs'));
  symlinkSync('../outside', join(work, 'up'));
  symlinkSync('file', join(work, 'inside'));

  const { fileCount, skipped } = await unpackFolder(archiveOf(work), target);
  expect([fileCount, skipped.map((reason) => reason.split(' ')[0]).sort()]).toEqual([
    2,
    ['docs', 'environment.toml', 'up'],
  ]);
  expect(
    ['inside', 'environment.toml', '.git/HEAD'].map((path) => readFileSync(join(target, path), 'utf8')),
  ).toEqual(['new', 'mine', 'mine']);
  expect(readlinkSync(join(target, 'docs'))).toBe('/usr/share/doc');
});

test('an archive that looks whole but ends in an error is an error', async () => {
  async function* cut() {
    yield* archiveOf(scratchFolder({ file: '' }));
    await new Promise((resolve) => setTimeout(resolve, 50));
    throw new Error('cut');
  }
  await expect(unpackFolder(Readable.from(cut()), scratchFolder())).rejects.toThrow('cut');
});
