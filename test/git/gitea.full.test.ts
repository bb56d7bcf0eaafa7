import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { startGitea } from '../support/gitea.ts';
import { startTlsFront } from '../support/hosts.ts';
import { gitLfs } from '../support/programs/debian.ts';
import { git, sessionOn } from '../support/projects.ts';
import { recordedCalls, recordedLines } from '../support/recorded-calls.ts';
import { scratchFolder, writeFiles } from '../support/scratch.ts';
import { startTollgate } from '../support/server.ts';

gitLfs();
const gitea = await startGitea({ publicUrl: 'https://git.example' });
afterAll(gitea.stop);

const ADA = { name: 'Ada "the\\ #1" O\'Neil; $(id)', email: 'ada@example.com' };
const urlOf = (name) => `https://git.example/mona/${name}`;

/** A private repository on Gitea, and the user's own clone of it. */
async function hosted(name, files) {
  await gitea.api('POST', '/user/repos', { name, private: true, default_branch: 'main' });
  const folder = scratchFolder(files);
  const remote = `http://mona:${gitea.token}@${gitea.address}/mona/${name}.git`;
  const inFolder = (...args) => git(folder, '-c', 'core.hooksPath=/dev/null', ...args).trim();
  inFolder('init', '--initial-branch=main');
  inFolder('remote', 'add', 'origin', `git@git.example:mona/${name}.git`);
  function push(ref = 'HEAD:main') {
    inFolder('add', '--ignore-removal', '.');
    inFolder('commit', '--allow-empty', '-m', 'By a person');
    inFolder('push', remote, ref);
  }
  push();
  return {
    folder,
    git: inFolder,
    push,
    fetch: (ref) => inFolder('fetch', remote, ref),
    refs: () => inFolder('ls-remote', '--refs', remote).match(/refs\/(heads|tags)\S+/g),
  };
}

async function setUp() {
  const front = await startTlsFront('git.example', { host: '127.0.0.1', port: new URL(gitea.url).port });
  const tollgate = await startTollgate({ hosts: [front] });
  await tollgate.post('/v1/secrets', {
    name: 'TOKEN',
    value: gitea.token,
    bindings: [{ host: 'git.example' }],
  });
  async function start(environment) {
    const session = await tollgate.newSession(environment, { git_author: ADA });
    async function agent(script) {
      const { exit_code, stdout, stderr } = await session.sh(`set -e\n${script}`);
      expect(exit_code, stderr).toBe(0);
      return stdout;
    }
    const changes = async () => (await tollgate.get(`${session.path}/changes`)).data.map(({ path }) => path);
    return { ...session, agent, changes };
  }
  return { tollgate, start };
}

test('a session pushes to its own branches alone, and never by force', async () => {
  const shop = await hosted('guarded', { 'a.txt': 'one\n' });
  shop.push('HEAD:release');
  const { tollgate, start } = await setUp();
  const environment = { repositories: [{ url: 'git@git.example:mona/guarded.git', secret: 'TOKEN' }] };
  const session = await start(environment);

  // Above 1 MB, git probes and then sends chunks. Commits this alike are packed as deltas.
  const log = await session.agent(`
    printf '#!/bin/sh\\necho Hooked: yes >>"$1"' >.git/hooks/commit-msg; chmod +x .git/hooks/commit-msg
    git checkout -qb fix; echo two >a.txt; git -C . commit -qam Fix; git commit -q --amend --no-edit; git push -q
    git log -1 --format='%an <%ae>%n%(trailers:key=Co-authored-by)%(trailers:key=Hooked)'
    git init -q /tmp/other; git -C /tmp/other commit -q --allow-empty -m Plain; git -C /tmp/other log --format=%B
    head -c 2000000 /dev/urandom >large; git add large
    for n in 1 2 3 4 5 6; do git commit -q --allow-empty -m "$(seq 200) $n"; done; git push -q`);
  expect(log).toContain(
    `${ADA.name} <ada@example.com>\nCo-authored-by: Agent <agent@sandbox.invalid>\nHooked: yes`,
  );
  expect(log).toMatch(/\nPlain\n+$/);
  expect(await session.changes()).toEqual(['a.txt', 'large']);

  const { stderr } = await session.sh(`
    git push origin HEAD:main; git push -f origin HEAD:release HEAD:refs/heads/other
    git tag v1; git push origin v1; git push origin :fix; git push -o repo.private=false origin HEAD:refs/heads/opened
    git push origin HEAD:refs/for/main/topic; git push -f origin HEAD~1:fix
    git push origin $(seq -f HEAD:refs/heads/many-%g 21) 2>&1 | grep -F '(too many' >&2
    git commit -q --amend --allow-empty -m Other; git push -f; git reset -q --hard origin/fix`);
  expect(stderr).toContain(
    'remote: Tollgate refused the push of refs/heads/main to git.example/mona/guarded',
  );
  expect(
    stderr.match(/(?<=\[remote rejected\] ).*/g).map((line) => line.replace(/.*-> /, '').trim()),
  ).toEqual([
    'main (not a branch that this session made)',
    'release (not a branch that this session made)',
    'other (refused with the rest of the push)',
    'v1 (not a branch)',
    'fix (deleting is not allowed)',
    'opened (push options are not allowed)',
    'refs/for/main/topic (not a branch)',
    'fix (it would discard commits)',
    expect.stringMatching(/^many-\d+ \(too many branches in one push\)$/),
    'fix (it would discard commits)',
  ]);
  expect(await session.events('egress.refused')).toHaveLength(9);

  // The commits between the branch and this push are on the host already, so only the host can vouch for them.
  shop.fetch('fix');
  shop.git('merge', '--no-edit', 'FETCH_HEAD');
  shop.push();
  await session.agent('git pull -q --ff-only origin main; git commit -q --allow-empty -m More; git push -q');

  // By hand: a branch that exists is claimed as new, and a push is compressed, cut short or sent to an odd path.
  const answers = await session.agent(`
    key=$(printf 'url=${urlOf('guarded')}\\n' | git credential fill | sed -n s/^password=//p)
    main=$(git rev-parse origin/main) zero=${'0'.repeat(40)}
    command() { printf '%04x%s %s refs/heads/main\\0report-status0000' 115 $1 $2; git pack-objects -q --stdout </dev/null; }
    send() {
      local path=$1; shift
      curl -s --path-as-is -u "x:$key" -H content-type:application/x-git-receive-pack-request --data-binary @- "$@" \\
        https://git.example$path | grep -aoE 'ng refs/heads/main (not a branch)?|"code":"[a-z_]+"' | head -n1
    }
    path=/mona/guarded.git/git-receive-pack
    command $zero $main | send $path
    command $main $(git rev-parse HEAD) | gzip | send $path -H content-encoding:gzip -H transfer-encoding:chunked
    command $main $main | head -c100 | send $path
    command $main $main | send $path/
    command $main $main | send $path/../git-receive-pack
    command $main $main | send /mona/guarded.git/git-receive-pac%6b
    echo {} | send /api/v1/repos/mona/guarded/branches
    curl -fsS -H "authorization: token $key" https://git.example/api/v1/repos/mona/guarded/branches/fix | grep -o '"name":"fix"'`);
  expect(answers.trim().split('\n')).toEqual([
    'ng refs/heads/main ',
    'ng refs/heads/main not a branch',
    '"code":"push_refused"',
    '"code":"push_refused"',
    '"code":"ambiguous_path"',
    '"code":"placeholder_out_of_scope"',
    '"code":"placeholder_out_of_scope"',
    '"name":"fix"',
  ]);
  expect((await tollgate.get(`${session.path}/branches`)).data).toMatchObject([
    { repository: 'git.example/mona/guarded', name: 'fix' },
  ]);
  expect(shop.refs()).toEqual(['refs/heads/fix', 'refs/heads/main', 'refs/heads/release']);
  const pushes = await recordedCalls(tollgate, { target: 'mona/guarded' });
  expect(pushes.map(({ outcome }) => outcome)).toEqual([
    ...['succeeded', 'succeeded', ...Array(9).fill('refused')],
    ...['succeeded', 'failed', 'refused', 'refused', 'refused'],
  ]);
  expect(pushes[0].arguments).toEqual({
    repository: 'git.example/mona/guarded',
    updates: [{ ref: 'refs/heads/fix', to: expect.stringMatching(/^\w{40}$/) }],
  });

  // A granted secret is held to the same rule, and a wider rule still forbids force.
  const repositories = [{ url: urlOf('guarded'), ref: 'fix', depth: 1, push: 'branches' }];
  const other = await start({ secrets: ['TOKEN'], repositories });
  const pushed = await other.sh(`
    git commit -q --allow-empty -m Mine; git push -q; git push -f https://git.example/MONA/Guarded HEAD:main
    git push -f https://git.example/mona/guarded origin/release:refs/heads/fix`);
  expect(pushed.stderr.match(/\[remote rejected\].*/g).at(-1)).toContain('fix (it would discard commits)');
  shop.fetch('fix');
  expect(shop.git('log', '-1', '--format=%s', 'FETCH_HEAD')).toBe('Mine');
});

test('submodules and LFS are cloned into a baseline, and a failed clone leaves nothing', async () => {
  const library = await hosted('library', { 'lib.txt': 'lib\n' });
  const app = await hosted('app', {
    '.gitattributes': '*.bin filter=lfs -text\n*.bat eol=crlf\n',
    '.gitmodules': '[submodule "lib"]\npath = vendor/lib\nurl = git@git.example:mona/library.git\n',
    'run.bat': 'echo\n',
  });
  app.git('update-index', '--add', '--cacheinfo', `160000,${library.git('rev-parse', 'HEAD')},vendor/lib`);
  app.push();
  const { tollgate, start } = await setUp();

  // With a granted secret alone, plain git works.
  const granted = await start({ secrets: ['TOKEN'] });
  await granted.agent(`
    git clone -q --recurse-submodules git@git.example:mona/app.git .; test -f vendor/lib/lib.txt
    seq 5000 >model.bin; git add .; git commit -qm Model; git push -q`);

  const repository = { url: urlOf('app'), secret: 'TOKEN' };
  for (const [wrong, advice] of [
    [{ secret: undefined }, 'name a stored one with secret = "NAME"'],
    [{ ref: 'nowhere' }, 'It has no branch, tag or commit "nowhere"'],
    [{}, 'list its URL with submodules'],
  ]) {
    const failing = await start({ repositories: [{ ...repository, ...wrong }] });
    const { body } = await tollgate.call('POST', `${failing.path}/exec`, { command: ['true'] });
    expect(body.error).toMatchObject({ code: 'clone_failed', message: expect.stringContaining(advice) });
    const left = execFileSync('tar', ['-t'], { input: await tollgate.get(`${failing.path}/files`) });
    expect(String(left)).toBe('./\n');
  }

  const whole = { ...repository, submodules: [urlOf('library')] };
  const session = await start({ repositories: [whole] });
  expect(await session.agent('tail -n1 model.bin; cat vendor/lib/lib.txt run.bat; git status --short')).toBe(
    '5000\nlib\necho\r\n',
  );
  expect(await session.changes()).toEqual([]);
  const { stderr } = await session.sh(`
    echo 5001 >>model.bin; echo more >>vendor/lib/lib.txt
    cd vendor/lib; git commit -qam More; git push origin HEAD:refs/heads/new`);
  expect(stderr).toContain('this session may not push');
  // The baseline has objects of its own.
  await tollgate.post(`${session.path}/pull_request`, {});
  await session.agent('rm -rf .git');
  expect(String(await tollgate.get(`${session.path}/changes/diff`))).toMatch(
    / 5000\n\+5001\n.* lib\n\+more\n/s,
  );

  const several = await start({
    repositories: [
      { ...whole, ref: `tollgate/${session.id}`, path: 'apps/the app' },
      { url: urlOf('library'), secret: 'TOKEN', ref: library.git('rev-parse', 'HEAD') },
    ],
  });
  expect(await several.agent('tail -n1 "apps/the app/model.bin"; echo x >>library/lib.txt')).toBe('5001\n');
  expect(await several.changes()).toEqual(['library/lib.txt']);
});

test("a pull request has the agent's work alone, and is updated without losing a person's commit", async () => {
  const shop = await hosted('shop', { 'a.txt': 'one\n', 'b.txt': 'one\n', 'dir/file': 'one\n' });
  shop.git('config', 'user.name', ADA.name);
  shop.git('config', 'user.email', ADA.email);
  writeFiles(shop.folder, { 'notes.txt': 'private\n', local: 'private\n', '.git/info/exclude': 'local\n' });
  const { tollgate } = await setUp();
  const environment = { repositories: [{ url: urlOf('shop'), secret: 'TOKEN' }] };
  const session = await sessionOn(tollgate, shop.folder, { environment, include: ['local'] });
  const open = (wishes) => session.client.sessions.openPullRequest(session.id, wishes);
  await expect(open()).rejects.toThrow('no changes that main lacks');

  await session.agent('echo two >a.txt; git commit -qam "Count to two"; echo new | tee c.txt kept.txt local');
  const first = await open();
  expect(first).toMatchObject({ number: 1, url: `${urlOf('shop')}/pulls/1`, is_new: true });
  expect(await session.agent('git status --short')).toBe('?? c.txt\n?? kept.txt\n?? notes.txt\n');
  await session.apply({ branch: 'taken' });
  expect(shop.git('log', '--format=%an: %s', 'main..taken')).toContain(`${ADA.name}: Count to two`);
  await session.apply();
  expect(readFileSync(join(shop.folder, 'a.txt'), 'utf8')).toBe('two\n');
  // What comes back by a sync is still the agent's work.
  expect((await session.sync()).printed).toContain('kept.txt');

  await gitea.api('POST', '/repos/mona/shop/contents/review.txt', {
    branch: first.branch,
    content: btoa('Fine'),
  });
  await session.agent('git rm -q b.txt; git commit -q --amend -m "Count on"; echo newer >c.txt');
  expect(await open({ title: 'Better' })).toMatchObject({ number: 1, is_new: false });
  expect(await gitea.api('GET', '/repos/mona/shop/pulls')).toMatchObject([
    { title: 'Better', body: expect.stringContaining('- Count to two'), base: { ref: 'main' } },
  ]);
  shop.fetch(first.branch);
  expect(shop.git('diff', '--name-status', 'main', 'FETCH_HEAD')).toBe(
    'M\ta.txt\nD\tb.txt\nA\tc.txt\nA\tkept.txt\nA\treview.txt',
  );
  expect(shop.git('show', 'FETCH_HEAD:c.txt')).toBe('newer');

  // With no repository listed, the folder's origin and a granted secret serve.
  const plain = await sessionOn(tollgate, shop.folder, { environment: { secrets: ['TOKEN'] } });
  await plain.agent('mv dir moved; ln -s moved dir');
  expect(await plain.client.sessions.openPullRequest(plain.id, { draft: true })).toMatchObject({ number: 2 });
  shop.fetch(`tollgate/${plain.id}`);
  expect(shop.git('diff', '--name-status', 'main', 'FETCH_HEAD')).toBe('A\tdir\nR100\tdir/file\tmoved/file');
  expect(await recordedLines(tollgate, { target: 'mona/shop' })).toEqual(
    ['OPEN', 'UPDATE', 'OPEN'].flatMap((verb) => [
      'git GIT_PUSH succeeded',
      `git GIT_${verb}_PULL_REQUEST succeeded`,
    ]),
  );
});

test('a later session updates a kept clone, and gets what a new clone would have', async () => {
  const shop = await hosted('kept', { 'a.txt': 'one\n', gone: 'x' });
  shop.push('HEAD:old');
  const { tollgate, start } = await setUp();
  const repository = { url: urlOf('kept'), secret: 'TOKEN' };
  await (await start({ repositories: [repository] })).agent('echo planted >a.txt; git branch planted');
  const [kept] = (await tollgate.get('/v1/setup_results')).data;
  const spare = join(tollgate.dataDir, 'volumes', `${kept.id}-files`, 'spare-workspace');
  async function next(settings) {
    await expect.poll(() => existsSync(spare)).toBe(true);
    return start({ repositories: [{ ...repository, ...settings }] });
  }

  writeFileSync(join(shop.folder, 'a.txt'), 'two\n');
  shop.git('rm', 'gone');
  shop.push();
  shop.push('HEAD:new');
  await gitea.api('DELETE', '/repos/mona/kept/branches/old');
  const look =
    'ls; cat a.txt; git status -sb; git for-each-ref --format="%(refname:lstrip=2)"; git reflog | wc -l';
  const second = await next();
  expect(await second.agent(look)).toMatch(
    /^a.txt\ntwo\n## main...origin\/main\nmain\norigin\/HEAD\norigin\/main\norigin\/new\n[2-9]\n$/,
  );
  expect(await second.changes()).toEqual([]);
  expect(await (await next({ ref: 'new' })).agent('git branch')).toBe('* new\n');

  await tollgate.post('/v1/secrets', { name: 'TOKEN', value: 'no-longer-a-token-of-this-host' });
  await expect((await next()).sh('true')).rejects.toThrow('clone_failed');
});
