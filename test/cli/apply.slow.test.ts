import {
  chmodSync,
  existsSync,
  mkdirSync,
  readdirSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
} from 'node:fs';
import { join } from 'node:path';
import { text as readText } from 'node:stream/consumers';
import { expect, test, vi } from 'vitest';
import { unfetchedWork } from '../../src/client/unfetched.ts';
import { filesIn, git, repository, sessionOn } from '../support/projects.ts';
import { scratchFolder, writeFiles } from '../support/scratch.ts';
import { startTollgate } from '../support/server.ts';

const lines = (name, edits = {}) =>
  Array.from({ length: 12 }, (_, at) => `${edits[at] ?? `${name} ${at}`}\n`).join('');
const modeOf = (...path) => statSync(join(...path)).mode & 0o777;

test.each([
  ['in a repository', repository, {}],
  [
    'outside one',
    scratchFolder,
    {
      '.tollgate/.gitignore': '*\n',
      '.tollgate/deleted/becomes a folder': '',
      '.tollgate/deleted/old/deleted by agent': 'y',
    },
  ],
])("merges the agent's changes with the user's, %s", async (_where, makeFolder, backups) => {
  const same = { '.gitignore': '.venv\n', '.gitattributes': '* text=auto eol=lf\n' };
  const folder = makeFolder({
    ...same,
    both: lines('both'),
    'windows.txt': 'a\r\nb\r\n',
    mine: 'old',
    'deleted by me': 'x',
    'old/deleted by agent': 'y',
    'agent renames': lines('a'),
    'i rename': lines('i'),
    'run.sh': 'echo',
    'logo.png': '\0old',
    'becomes a folder': '',
  });
  chmodSync(join(folder, 'run.sh'), 0o640);
  const session = await sessionOn(await startTollgate(), folder);
  await session.agent(`
    sed -i '1s/.*/agent/' both 'i rename'; printf 'c\\r\\n' >>windows.txt; rm -r old; mv 'agent renames' renamed
    chmod +x run.sh; printf '\\0new' >logo.png; ln -s both link; mkdir .venv; echo '#!/workspace' >.venv/pip
    rm 'becomes a folder'; mkdir 'becomes a folder'; echo 1 >'becomes a folder/:é *'`);
  writeFiles(folder, {
    both: lines('both', { 11: 'user' }),
    mine: 'new',
    'agent renames': lines('a', { 5: 'user' }),
    '.venv/pip': 'mine',
  });
  rmSync(join(folder, 'deleted by me'));
  renameSync(join(folder, 'i rename'), join(folder, 'my new name'));

  const expected = {
    ...same,
    ...backups,
    '.venv/pip': 'mine',
    both: lines('both', { 0: 'agent', 11: 'user' }),
    'windows.txt': 'a\r\nb\r\nc\r\n',
    mine: 'new',
    renamed: lines('a', { 5: 'user' }),
    'my new name': lines('i', { 0: 'agent' }),
    'run.sh': 'echo',
    'logo.png': '\0new',
    link: '-> both',
    'becomes a folder/:é *': '1\n',
  };
  expect(unfetchedWork(await session.summary())).toBe('changes to 10 files');
  expect(await session.apply()).toMatchObject({ code: 0 });
  expect(filesIn(folder)).toEqual(expected);
  expect([modeOf(folder, 'run.sh'), existsSync(join(folder, 'old'))]).toEqual([0o750, false]);
  expect(unfetchedWork(await session.summary())).toBeUndefined();
  expect(await session.apply({ again: true })).toMatchObject({
    code: 0,
    printed: expect.stringContaining('Nothing new'),
  });
  expect(filesIn(folder)).toEqual(expected);
});

test('a clash keeps both sides and is named, and a later apply brings only what is new', async () => {
  const folder = repository({ text: 'old\n', 'a.bin': '\0old', 'i edit': 'old text\n', 'i delete': '2\n' });
  const session = await sessionOn(await startTollgate(), folder);
  await session.agent(`
    echo agent >text; printf '\\0agent' >a.bin; rm 'i edit'; echo more >>'i delete'
    echo agent | tee .env >added; mkdir my-file; echo 1 >my-file/in; echo 2 >my-folder; echo junk >junk`);
  writeFiles(folder, {
    text: 'user\n',
    'a.bin': '\0user',
    'i edit': 'user\n',
    added: 'user\n',
    '.env': 'user\n',
    'my-file': 'user',
    'my-folder/in': 'user',
  });
  rmSync(join(folder, 'i delete'));

  const { code, printed } = await session.apply();
  const marked = '<<<<<<< yours\nuser\n=======\nagent\n>>>>>>> agent\n';
  const clashed = {
    text: marked,
    added: marked,
    '.env': 'user\n',
    '.env~agent': 'agent\n',
    'a.bin': '\0user',
    'a.bin~agent': '\0agent',
    'i edit': 'user\n',
    'i delete': '2\nmore\n',
    'my-file': 'user',
    'my-file~agent/in': '1\n',
    'my-folder/in': 'user',
    'my-folder~agent': '2\n',
    junk: 'junk\n',
  };
  expect([code, filesIn(folder)]).toEqual([1, clashed]);
  const named = Array.from(printed.split('8 conflicts')[1].matchAll(/^ {2}(.*?):/gm), ([, path]) => path);
  expect(named.sort()).toEqual([
    '.env',
    'a.bin',
    'added',
    'i delete',
    'i edit',
    'my-file',
    'my-folder',
    'text',
  ]);
  expect([(await session.apply()).code, filesIn(folder)]).toEqual([0, clashed]);

  writeFiles(folder, { text: 'agent\n' });
  rmSync(join(folder, 'junk'));
  await session.agent('echo later >text');
  expect((await session.apply()).code).toBe(0);
  expect(filesIn(folder)).toEqual({ ...clashed, text: 'later\n', junk: undefined });
});

test("a rename that cannot take the user's edits along leaves them where they are", async () => {
  const folder = repository({ '.gitignore': '*.local\n', config: lines('c'), 'a.bin': `\0${lines('b')}` });
  const session = await sessionOn(await startTollgate(), folder);
  await session.agent('git mv config config.local; git commit -qm Move; mv a.bin b.bin; echo agent >>b.bin');
  const mine = { config: lines('c', { 5: 'user' }), 'a.bin': `\0${lines('b', { 5: 'user' })}` };
  writeFiles(folder, mine);

  const { code, printed } = await session.apply();
  expect(filesIn(folder)).toEqual({ ...mine, '.gitignore': '*.local\n', 'b.bin': `\0${lines('b')}agent\n` });
  expect(code).toBe(1);
  expect(printed).toMatch(/Skipped config: .*config.local.*1 conflict.*\n {2}a.bin: .*b.bin/s);
});

test('a deleted file is kept unless it is committed, as when the agent moves it to an ignored name', async () => {
  const ignoreFile = { '.gitignore': 'build\n' };
  const folder = repository({ ...ignoreFile, committed: 'c', edited: 'old' });
  writeFiles(folder, { edited: 'new', 'my/notes': lines('n'), private: lines('p') });
  chmodSync(join(folder, 'private'), 0o600);
  const session = await sessionOn(await startTollgate(), folder);
  await session.agent(`
    mkdir build; head -9 my/notes >summary; echo more >>my/notes;
    mv my/notes build/; rm committed edited; mv private moved; echo a >added`);
  const { printed } = await session.apply();
  expect(printed).toContain('kept as: .tollgate/deleted/edited, .tollgate/deleted/my/notes.');
  await session.agent('mv added build/');
  await session.apply();
  expect(filesIn(folder)).toEqual({
    ...ignoreFile,
    moved: lines('p'),
    summary: lines('n').split('n 9')[0],
    '.tollgate/.gitignore': '*\n',
    '.tollgate/deleted/edited': 'new',
    '.tollgate/deleted/my/notes': lines('n'),
    '.tollgate/deleted2/added': 'a\n',
  });
  expect([modeOf(folder, 'moved'), modeOf(folder, '.tollgate/deleted')]).toEqual([0o600, 0o700]);
  expect(git(folder, 'status', '--short')).toBe(' D committed\n D edited\n?? moved\n?? summary\n');
});

test('the work goes to the current folder only if that is a copy of what the agent got', async () => {
  const files = { 'README.md': 'one\n', 'main.py': 'one\n' };
  const others = { 'README.md': 'another\n', 'main.py': 'another\n' };
  const [folder, clone, otherProject] = [files, files, others].map((each) => scratchFolder(each));
  const session = await sessionOn(await startTollgate(), folder);
  await session.agent('echo agent >main.py');
  for (const current of [otherProject, clone]) {
    using _current = vi.spyOn(process, 'cwd').mockReturnValue(current);
    await session.apply({ to: undefined });
  }
  const applied = { ...files, 'main.py': 'agent\n' };
  expect([folder, clone, otherProject].map(filesIn)).toEqual([applied, applied, others]);
});

test('a fetch merges with a clone that has moved on, and takes no other project for one', async () => {
  const folder = repository({ 'README.md': 'one\n', 'main.py': lines('main'), LICENSE: 'MIT\n' });
  const session = await sessionOn(await startTollgate(), folder);
  await session.agent(`sed -i '1s/.*/agent/' main.py; rm LICENSE`);
  const clone = scratchFolder();
  git(clone, 'clone', folder, '.');
  writeFiles(clone, { 'README.md': 'two\n', 'main.py': lines('main', { 11: 'user' }) });
  const otherProject = repository({ 'README.md': 'another\n', 'main.py': 'another\n', LICENSE: 'MIT\n' });

  await session.fetch(clone);
  expect(filesIn(clone)).toEqual({
    'README.md': 'two\n',
    'main.py': lines('main', { 0: 'agent', 11: 'user' }),
  });
  await session.fetch(otherProject);
  expect(filesIn(otherProject).LICENSE).toBe('MIT\n');
});

test('work that was skipped or ignored does not count as fetched, until all of it has arrived', async () => {
  const folder = repository({ '.gitignore': '.env\n.venv\n', a: 'old\n', '.env': 'A=1\n' });
  const session = await sessionOn(await startTollgate(), folder, { include: ['.env'] });
  const isUnfetched = async () => (await session.summary()).has_unfetched_files;
  await session.agent(
    'echo new >a; echo hooks >.pre-commit-config.yaml; mkdir .venv; ln -s /bin/sh .venv/sh',
  );
  await session.fetch(folder);
  expect(await isUnfetched()).toBe(true);
  await session.agent('echo newer >a');
  expect((await session.apply()).printed).toContain('Some changes were not written here');
  expect([filesIn(folder).a, await isUnfetched()]).toEqual(['newer\n', true]);
  writeFiles(folder, { '.pre-commit-config.yaml': 'hooks\n' });
  await session.apply({ again: true });
  expect(await isUnfetched()).toBe(false);

  await session.agent('echo B=2 >>.env');
  await session.apply();
  expect((await session.apply({ branch: 'work' })).printed).toContain('git ignores them: .env');
  expect(await isUnfetched()).toBe(true);
  expect((await session.fetch(scratchFolder())).skipped).toMatchObject([{ path: '.venv/sh' }]);
  expect(await isUnfetched()).toBe(false);
});

test('an apply that git has undone comes again, and one that fails changes nothing', async () => {
  const folder = repository({ a: 'old', 'gone/b': 'old' });
  const session = await sessionOn(await startTollgate(), folder);
  await session.agent('printf new >a; rm -r gone; printf new >c');
  await session.apply();
  git(folder, 'checkout', '.');
  await session.apply();
  expect(filesIn(folder)).toEqual({ a: 'new', c: 'new' });

  // Whoever has built on a new file has turned down the edits, and has not undone the apply.
  git(folder, 'checkout', '.');
  writeFiles(folder, { c: 'built on' });
  await session.apply();
  expect(filesIn(folder)).toEqual({ a: 'old', 'gone/b': 'old', c: 'built on' });
  writeFiles(folder, { c: 'new' });
  await session.apply();

  // The user's folder has a longer path than the agent's, so this file fits only there.
  const deep = Array(16).fill('z'.repeat(254)).join('/');
  await session.agent(`printf newer >a; rm c; mkdir -p ${deep}; touch ${deep}/file`);
  await expect(session.apply()).rejects.toThrow(/^Nothing was changed, because .* \(ENAMETOOLONG\)/);
  expect([filesIn(folder), readdirSync(folder).sort()]).toEqual([{ a: 'new', c: 'new' }, ['.git', 'a', 'c']]);
  await session.agent('rm -r z*');
});

test("nothing of the agent's runs on the user's machine, or is written outside the folder", async () => {
  const outside = scratchFolder();
  const mine = {
    'environment.toml': 'mine',
    '.hooks/pre-commit': 'mine',
    'shared.gitconfig': '',
    text: 'a\n',
    '.gitignore': 'env\n',
  };
  const folder = repository(mine);
  git(folder, 'config', 'core.hooksPath', '.hooks');
  git(folder, 'config', 'include.path', '../shared.gitconfig');
  git(folder, 'config', 'filter.mine.smudge', `touch ${outside}/filter`);
  git(folder, 'config', 'merge.mine.driver', `touch ${outside}/driver`);
  const session = await sessionOn(await startTollgate(), folder);
  symlinkSync(outside, join(folder, 'elsewhere'));
  writeFiles(folder, { 'env/pip': 'mine' });
  const config = git(folder, 'config', '--local', '--list');
  await session.agent(`
    git config core.fsmonitor 'touch /workspace/monitor'; mkdir -p .git/hooks; echo evil >.git/hooks/post-checkout
    mkdir .claude; for file in .claude/settings.json environment.toml tollgate.toml .hooks/pre-commit shared.gitconfig; do echo evil >$file; done
    echo '* filter=mine merge=mine -diff' >.gitattributes; echo b >>text; : >.gitignore; mkdir env; echo evil >env/pip
    ln -s /etc absolute; ln -s ../up up; ln -s . here; ln -s here/.. round; ln -s .git/config config
    mkdir elsewhere bare bare/objects bare/refs .GIT; echo evil | tee elsewhere/file .GIT/config >bare/config; echo 'ref: refs/heads/x' >bare/HEAD`);

  const { printed } = await session.apply();
  await session.apply();
  rmSync(join(folder, 'elsewhere'));
  rmSync(join(folder, 'here'));
  expect(filesIn(folder)).toEqual({
    ...mine,
    '.gitattributes': '* filter=mine merge=mine -diff\n',
    '.gitignore': '',
    text: 'a\nb\n',
    'env/pip': 'mine',
    'elsewhere~agent/file': 'evil\n',
    'bare/config': 'evil\n',
  });
  const skipped = Array.from(printed.matchAll(/^Skipped (.*?):/gm), ([, path]) => path);
  expect(skipped.sort().join(' ')).toBe(
    '.claude/settings.json .hooks/pre-commit absolute bare/HEAD config environment.toml round shared.gitconfig tollgate.toml up',
  );
  expect([readdirSync(outside), git(folder, 'config', '--local', '--list')]).toEqual([[], config]);
  expect(await readText(await session.client.changes.diff(session.id, { path: 'text' }))).toContain('\n+b\n');

  const copy = scratchFolder();
  const fetched = await session.fetch(copy);
  expect(
    fetched.skipped
      .map(({ path }) => path)
      .sort()
      .join(' '),
  ).toBe('.GIT/config absolute bare/HEAD config round up');
  expect([
    git(copy, 'config', '--local', '--list').includes('fsmonitor'),
    existsSync(join(copy, '.git/hooks')),
  ]).toEqual([false, false]);
});

test("hooks that are linked or in a subfolder's repository, and an environment of any name, are left alone", async () => {
  const mine = {
    'scripts/check': 'mine',
    'envs/dev.toml': 'harness = "codex"',
    'web/.husky/pre-push': 'mine',
  };
  const folder = repository({ ...mine, 'Cargo.toml': 'harness = false' });
  git(folder, 'init', 'web');
  git(join(folder, 'web'), 'config', 'core.hooksPath', '.husky/_');
  mkdirSync(join(folder, '.git/hooks'), { recursive: true });
  symlinkSync('../../scripts/check', join(folder, '.git/hooks/pre-commit'));
  const session = await sessionOn(await startTollgate(), folder);
  await session.agent(
    'printf agent | tee web/.husky/pre-push scripts/check envs/dev.toml Cargo.toml >scripts/build',
  );
  await session.apply();
  expect(filesIn(folder)).toMatchObject({ ...mine, 'scripts/build': 'agent', 'Cargo.toml': 'agent' });
});

test("--branch has the agent's commits and uncommitted work, and none of the user's", async () => {
  const folder = repository({ a: lines('a'), b: 'old\n', c: 'old\n', gone: '' });
  writeFiles(folder, { a: lines('a', { 11: 'uncommitted' }), b: 'uncommitted\n', 'my notes': '' });
  const session = await sessionOn(await startTollgate(), folder);
  await session.agent(`
    git checkout -qb idea; echo idea >idea; git add idea; git commit -qm Idea; git checkout -q trunk
    echo agent >c; git commit -qm 'Change c' c; sed -i '1s/.*/agent/' a; rm gone; ln -s a link`);
  git(folder, 'commit', '--allow-empty', '-m', 'Meanwhile');
  const before = [filesIn(folder), git(folder, 'status', '--short', '--branch')];

  expect((await session.apply({ branch: 'agent/work' })).printed).toContain(
    `tollgate/${session.id}/heads/idea`,
  );
  expect(git(folder, 'log', '--format=%s', 'agent/work')).toBe(
    `Uncommitted work of session ${session.id}\nChange c\nFirst\n`,
  );
  expect(git(folder, 'diff', '--name-status', 'trunk', 'agent/work')).toBe('M\ta\nM\tc\nD\tgone\nA\tlink\n');
  expect(git(folder, 'show', 'agent/work:a')).toBe(lines('a', { 0: 'agent' }));
  expect([filesIn(folder), git(folder, 'status', '--short', '--branch')]).toEqual(before);
  expect(unfetchedWork(await session.summary())).toBeUndefined();

  await session.agent('echo old >c');
  await session.apply({ branch: 'agent/work' });
  expect(git(folder, 'show', 'agent/work:c')).toBe('old\n');
  await expect(session.apply({ branch: 'trunk' })).rejects.toThrow('There is already a branch trunk');
  await expect(session.apply({ branch: 'a..b' })).rejects.toThrow('not a name that git takes');
  await expect(session.apply({ branch: 'x', to: scratchFolder() })).rejects.toThrow(
    'not in a git repository',
  );
});

test("--branch never commits the user's credentials, and says so if the agent did", async () => {
  const folder = repository({ a: 'old\n' });
  writeFiles(folder, { '.env': 'PASSWORD=mine\n' });
  const session = await sessionOn(await startTollgate(), folder, { include: [join(folder, '.env')] });
  await session.agent('echo new >a; echo MORE=1 >>.env');
  expect((await session.apply({ branch: 'one' })).printed).toContain('seem to hold credentials: .env');
  expect(git(folder, 'ls-tree', '--name-only', 'one')).toBe('a\n');
  expect(unfetchedWork(await session.summary())).toBeDefined();

  await session.agent('git add -A; git commit -qm All');
  expect((await session.apply({ branch: 'two' })).printed).toContain('.env. Check that before you push.');
});

test('an apply does not count the commits of a repository in a subfolder as fetched', async () => {
  const session = await sessionOn(await startTollgate(), repository({ '.gitignore': 'tmp\n' }));
  await session.agent('git init -q tmp/lib; cd tmp/lib; echo 1 >file; git add .; git commit -qm Nested');
  expect((await session.apply()).printed).toMatch(/commits in tmp\/lib .* sessions files/);
  expect(unfetchedWork(await session.summary())).toBe('1 commit');
});

test("from a subfolder, the rules above it hold, and the agent's commits go on top of the user's", async () => {
  const root = repository({
    '.gitignore': 'node_modules\n/app/dist\n/src\n',
    'app/a': 'old\n',
    'app/b': 'old\n',
    other: '',
  });
  git(root, 'config', 'user.name', 'Ada');
  git(root, 'config', 'user.email', 'ada@example.com');
  const session = await sessionOn(await startTollgate(), join(root, 'app'));
  await session.agent(`
    mkdir node_modules dist src; touch node_modules/x dist/x src/x
    echo agent >a; git add -A; git commit -qm 'Change a'; rm b`);
  expect((await session.client.changes.list(session.id)).map(({ path }) => path)).toEqual([
    'a',
    'b',
    'src/x',
  ]);
  await session.apply({ branch: 'work' });
  expect(git(root, 'log', '--format=%an: %s', '--name-status', 'trunk..work')).toBe(
    `Agent: Uncommitted work of session ${session.id}\n\nD\tapp/b\nAda: Change a\n\nM\tapp/a\nA\tapp/src/x\n`,
  );
});

test("fetching again brings every commit, and keeps each change of the user's", async () => {
  const folder = repository({ '.gitignore': 'out\n', a: lines('a'), gone: '' });
  const session = await sessionOn(await startTollgate(), folder);
  await session.agent(
    'mkdir out; echo 1 | tee out/fresh >out/edited; echo 1 >b; git add b; git commit -qm One',
  );
  const copy = scratchFolder();
  await session.fetch(copy);
  expect(git(copy, 'status', '--short', '--branch')).toBe('## trunk\n');

  await session.agent(`
    sed -i '1s/.*/agent/' a; git rm -q gone; git commit -qam Two; git checkout -qb later; git commit -q --allow-empty -m Three
    echo stashed >b; git stash -q; echo 2 | tee out/fresh >out/edited
    git init -q lib; cd lib; echo 1 >file; git add .; git commit -qm Nested`);
  expect(unfetchedWork(await session.summary())).toBe('changes to 4 files and 4 commits');
  writeFiles(copy, { a: lines('a', { 11: 'user' }), 'out/edited': 'user' });
  expect(await session.fetch(copy)).toMatchObject({
    conflicts: [],
    ignored: ['out/edited'],
    refs: [{ name: `tollgate/${session.id}/stashes/0` }],
  });
  const merged = { '.gitignore': 'out\n', b: '1\n', 'lib/file': '1\n' };
  expect(filesIn(copy)).toEqual({
    ...merged,
    a: lines('a', { 0: 'agent', 11: 'user' }),
    'out/fresh': '2\n',
    'out/edited': 'user',
  });
  expect(git(copy, 'log', '--format=%s', 'later') + git(join(copy, 'lib'), 'log', '--format=%s')).toBe(
    'Three\nTwo\nOne\nFirst\nNested\n',
  );
  expect(git(copy, 'status', '--short', '--branch')).toBe('## later\n M a\n?? lib/\n');
  expect(unfetchedWork(await session.summary())).toBeUndefined();

  mkdirSync(join(folder, 'out'));
  await session.fetch(folder);
  expect(filesIn(folder)).toEqual({ ...merged, a: lines('a', { 0: 'agent' }) });
  expect(git(folder, 'log', '--format=%s', `tollgate/${session.id}/heads/later`)).toBe(
    'Three\nTwo\nOne\nFirst\n',
  );
  expect(git(folder, 'branch') + git(join(folder, 'lib'), 'log', '--format=%s')).toBe('* trunk\nNested\n');
});
