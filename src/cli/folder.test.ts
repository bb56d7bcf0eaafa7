import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync, readlinkSync, rmSync, symlinkSync } from 'node:fs';
import { join, relative } from 'node:path';
import { extract } from 'tar';
import { expect, test } from 'vitest';
import { scratchFolder, writeFiles } from '../../test/support/scratch.ts';
import { packFolder } from './folder.ts';

const IDENTITY = ['-c', 'user.name=Test', '-c', 'user.email=test@example.com', '-c', 'commit.gpgsign=false'];
const git = (cwd, ...args) => execFileSync('git', [...IDENTITY, ...args], { cwd, stdio: 'pipe' }).toString();

async function copyOf(folder) {
  const copy = scratchFolder();
  await extract({ input: (await packFolder(folder)).tar, cwd: copy, preservePaths: true });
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

test('brings the history and the remote, but no credential or hook from .git', async () => {
  const folder = scratchFolder({ file: '' });
  git(folder, 'init');
  git(folder, 'add', '.');
  git(folder, 'commit', '-m', 'First');
  git(folder, 'remote', 'add', 'origin', 'https://mona:ghp_secret@github.com/mona/shop.git');
  git(folder, 'config', 'http.extraheader', 'Authorization: Bearer ghp_secret');
  writeFiles(folder, { '.git/hooks/pre-push': 'echo ghp_secret' });

  const { copy, paths } = await copyOf(folder);
  expect(git(copy, 'log', '--format=%s') + git(copy, 'status', '--short')).toBe('First\n');
  expect(git(copy, 'remote', 'get-url', 'origin')).toBe('https://github.com/mona/shop.git\n');
  expect(paths.filter((path) => readFileSync(join(copy, path), 'latin1').includes('ghp_secret'))).toEqual([]);
});

test('copies a link as a link, and never a data folder', async () => {
  const outside = scratchFolder({ id_rsa: 'private' });
  const folder = scratchFolder({ 'data/tollgate.db': '', 'data/master.key': '', 'data/volumes/a/b': '' });
  symlinkSync(join(outside, 'id_rsa'), join(folder, 'link'));
  const { copy, files } = await copyOf(folder);
  expect(files).toEqual(['link']);
  expect(readlinkSync(join(copy, 'link'))).toBe(join(outside, 'id_rsa'));
});
