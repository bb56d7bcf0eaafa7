import { createEmulator } from 'emulate';
import { afterAll, beforeEach, describe, expect, it } from 'vitest';
import { useToolkit } from '../../../test/support/apps.ts';
import github from './index.ts';

const emulator = await createEmulator({
  service: 'github',
  port: 0,
  seed: {
    tokens: {
      'token-of-mona': { login: 'mona', scopes: ['repo'] },
      'token-of-hubot': { login: 'hubot', scopes: ['repo'] },
    },
    github: {
      users: [{ login: 'mona' }, { login: 'hubot' }],

      repos: [
        { owner: 'mona', name: 'app', auto_init: true, language: 'Go' },
        { owner: 'hubot', name: 'scripts', private: true, auto_init: true },
      ],
    },
  },
});
const repo = { owner: 'mona', repo: 'app' };
let mona = null;
let hubot = null;

beforeEach(() => {
  emulator.reset();
  [mona, hubot] = ['token-of-mona', 'token-of-hubot'].map((token) =>
    useToolkit(github, { baseUrl: emulator.url, scheme: 'BEARER_TOKEN', values: { token } }),
  );
});
afterAll(() => emulator.close());

/** Runs a tool, and checks that an agent sees no noise. */
async function run(action, args, account = mona) {
  const result = await account.run(action, args);
  expect(JSON.stringify(result.seen)).not.toMatch(/"(node_id|url|_links|(?!html_|clone_)\w+_url)":/);
  return result;
}

const see = async (action, args, account = mona) => (await run(action, args, account)).seen;
const inRepo = (action, args = {}, account = mona) => see(action, { ...repo, ...args }, account);
const createIssue = (args) => inRepo('CREATE_AN_ISSUE', args);
const write = (args) => inRepo('CREATE_OR_UPDATE_FILE_CONTENTS', { message: 'Write a file', ...args });
const commitFiles = (args) =>
  inRepo('COMMIT_MULTIPLE_FILES', { branch: 'main', message: 'Several', ...args });
const read = async (args) => (await inRepo('GET_REPOSITORY_CONTENT', args)).content;
const base64 = (bytes) => Buffer.from(bytes).toString('base64');

describe('accounts and repositories', () => {
  it('names the owner of each token', async () => {
    expect(await github.identify(mona.app)).toEqual({ name: 'mona' });
    expect(await github.identify(hubot.app)).toEqual({ name: 'hubot' });
    expect(await see('GET_THE_AUTHENTICATED_USER', {}, hubot)).toMatchObject({ login: 'hubot' });
  });

  it("lists the acting account's repositories", async () => {
    const { repositories } = await see(
      'LIST_REPOSITORIES_FOR_THE_AUTHENTICATED_USER',
      { type: 'owner' },
      hubot,
    );
    expect(repositories).toMatchObject([{ full_name: 'hubot/scripts', private: true }]);
  });

  it("gives programs GitHub's whole repository and agents its useful part", async () => {
    const { full, seen } = await run('GET_A_REPOSITORY', repo);
    expect(full).toHaveProperty('owner.avatar_url');
    expect(seen).toMatchObject({ full_name: 'mona/app', default_branch: 'main', html_url: full.html_url });
    expect(seen.owner).toEqual({ login: 'mona' });
  });

  it("reads another person's profile", async () => {
    expect(await see('GET_A_USER', { username: 'hubot' })).toMatchObject({ login: 'hubot', public_repos: 0 });
  });

  it('creates a private repository, and forks one', async () => {
    const created = await see('CREATE_A_REPOSITORY_FOR_THE_AUTHENTICATED_USER', {
      name: 'notes',
      private: true,
    });
    expect(created).toMatchObject({ full_name: 'mona/notes', private: true });
    expect(await inRepo('CREATE_A_FORK', {}, hubot)).toMatchObject({ full_name: 'hubot/app', fork: true });
  });

  it('gives and takes away access', async () => {
    const logins = async () =>
      (await inRepo('LIST_REPOSITORY_COLLABORATORS')).collaborators.map(({ login }) => login);
    expect(await inRepo('ADD_A_REPOSITORY_COLLABORATOR', { username: 'hubot' })).toMatchObject({
      success: true,
    });
    expect(await logins()).toContain('hubot');
    await inRepo('REMOVE_A_REPOSITORY_COLLABORATOR', { username: 'hubot' });
    expect(await logins()).not.toContain('hubot');
    expect((await inRepo('LIST_REPOSITORY_CONTRIBUTORS')).contributors).toMatchObject([{ login: 'mona' }]);
  });

  it('finds repositories, people and code', async () => {
    await write({ path: 'config.go', content: 'func parseConfig() {}' });
    const app = [{ full_name: 'mona/app' }];
    expect((await see('SEARCH_REPOSITORIES', { q: 'app' })).items).toMatchObject(app);
    expect((await see('FIND_REPOSITORIES', { query: '', language: 'Go' })).items).toMatchObject(app);
    expect((await see('SEARCH_USERS', { q: 'hubot' })).items).toMatchObject([{ login: 'hubot' }]);
    expect((await see('SEARCH_CODE', { q: 'parseConfig repo:mona/app' })).items).toMatchObject([
      { path: 'config.go', repository: app[0] },
    ]);
  });

  it("passes on GitHub's refusal", async () => {
    await expect(run('GET_A_REPOSITORY', { ...repo, repo: 'missing' })).rejects.toThrow(
      'GitHub answered 404: Not Found',
    );
  });
});

describe('issues', () => {
  it('creates an issue as the acting account and reads it back whole', async () => {
    const body = 'Steps to reproduce. '.repeat(50);
    const { number } = await createIssue({ title: 'Crash', body, labels: ['bug'], assignees: ['mona'] });
    expect(await see('GET_AN_ISSUE', { ...repo, issue_number: number }, hubot)).toMatchObject({
      title: 'Crash',
      body,
      user: { login: 'mona' },
      labels: [{ name: 'bug' }],
      assignees: [{ login: 'mona' }],
    });
  });

  it('changes only the fields given', async () => {
    const { number } = await createIssue({ title: 'Crash', body: 'On start', labels: ['bug'] });
    const closing = { state: 'closed', state_reason: 'not_planned' };
    expect(await see('UPDATE_AN_ISSUE', { ...repo, issue_number: number, ...closing })).toMatchObject({
      ...closing,
      body: 'On start',
      labels: [{ name: 'bug' }],
    });
  });

  it('sets a milestone from a number in text, and removes it with null', async () => {
    await inRepo('CREATE_A_MILESTONE', { title: 'v1' });
    const { number, milestone } = await createIssue({ title: 'Crash', milestone: '1' });
    expect(milestone).toEqual({ number: 1, title: 'v1' });
    const updated = await see('UPDATE_AN_ISSUE', { ...repo, issue_number: number, milestone: null });
    expect(updated.milestone).toBeNull();
  });

  it('adds labels to those already there, and lists by label', async () => {
    const { number } = await createIssue({ title: 'Crash', labels: ['bug'] });
    await createIssue({ title: 'Typo', labels: ['bug'] });
    const { labels } = await see('ADD_LABELS_TO_AN_ISSUE', {
      ...repo,
      issue_number: number,
      labels: ['urgent'],
    });
    expect(labels.map(({ name }) => name).sort()).toEqual(['bug', 'urgent']);
    expect((await see('LIST_REPOSITORY_ISSUES', { ...repo, labels: 'urgent' })).issues).toMatchObject([
      { number },
    ]);
  });

  it('closes an issue, and changes who has it', async () => {
    const issue = { issue_number: (await createIssue({ title: 'Crash' })).number };
    const people = { ...issue, assignees: ['mona'] };
    expect((await inRepo('ADD_ASSIGNEES_TO_AN_ISSUE', people)).assignees).toEqual([{ login: 'mona' }]);
    expect((await inRepo('REMOVE_ASSIGNEES_FROM_AN_ISSUE', people)).assignees).toEqual([]);
    expect((await inRepo('CLOSE_ISSUE', issue)).state).toBe('closed');
  });

  it('defines a label with a slash in its name, and takes it off an issue', async () => {
    const name = 'area/ui #1';
    expect(await inRepo('CREATE_A_LABEL', { name, color: '#D73A4A' })).toMatchObject({
      name,
      color: expect.stringMatching(/^d73a4a$/i),
    });
    expect((await inRepo('LIST_LABELS_FOR_A_REPOSITORY')).labels).toMatchObject([{ name }]);
    const { number } = await createIssue({ title: 'Crash', labels: [name, 'bug'] });
    const { labels } = await inRepo('REMOVE_A_LABEL_FROM_AN_ISSUE', { issue_number: number, name });
    expect(labels).toMatchObject([{ name: 'bug' }]);
  });

  it("counts a milestone's issues", async () => {
    const { number } = await inRepo('CREATE_A_MILESTONE', { title: 'v1', due_on: '2027-01-31' });
    await createIssue({ title: 'Crash', milestone: number });
    expect((await inRepo('LIST_MILESTONES')).milestones).toMatchObject([
      { due_on: '2027-01-31T00:00:00Z', open_issues: 1 },
    ]);
  });

  it('edits and deletes a comment', async () => {
    const issue = { issue_number: (await createIssue({ title: 'Crash' })).number };
    const { id } = await inRepo('CREATE_AN_ISSUE_COMMENT', { ...issue, body: 'Fxied' });
    expect((await inRepo('UPDATE_AN_ISSUE_COMMENT', { comment_id: id, body: 'Fixed' })).body).toBe('Fixed');
    await inRepo('DELETE_ISSUE_COMMENT', { comment_id: id });
    expect((await inRepo('LIST_ISSUE_COMMENTS', issue)).comments).toEqual([]);
  });

  it('fits a default page of long issues in 30,000 characters and points to the next', async () => {
    const long = {
      title: 't'.repeat(120),
      body: 'b'.repeat(5000),
      labels: ['bug', 'urgent'],
      assignees: ['mona'],
    };
    for (let count = 0; count < 31; count++) await createIssue(long);
    const { full, seen } = await run('LIST_REPOSITORY_ISSUES', repo);
    expect(seen.issues).toHaveLength(30);
    expect(JSON.stringify(seen).length).toBeLessThan(30_000);
    expect(seen.issues[0].body).toBe(`${'b'.repeat(200)}… [4800 more characters]`);
    expect(full.issues[0].body).toBe(long.body);

    const last = await see('LIST_REPOSITORY_ISSUES', { ...repo, page: seen.next_page });
    expect(last.issues).toHaveLength(1);
    expect(last).not.toHaveProperty('next_page');
  });

  it('posts comments and lists them with their authors', async () => {
    const issue = { ...repo, issue_number: (await createIssue({ title: 'Crash' })).number };
    await see('CREATE_AN_ISSUE_COMMENT', { ...issue, body: 'Same here' }, hubot);
    await see('CREATE_AN_ISSUE_COMMENT', { ...issue, body: 'Fixed' });
    expect((await see('LIST_ISSUE_COMMENTS', issue)).comments).toMatchObject([
      { body: 'Same here', user: { login: 'hubot' } },
      { body: 'Fixed', user: { login: 'mona' } },
    ]);
  });

  it('searches by words and qualifiers, a page at a time', async () => {
    for (const title of ['Crash on start', 'Crash on exit', 'Typo']) await createIssue({ title });
    expect(
      await see('SEARCH_ISSUES_AND_PULL_REQUESTS', { q: 'crash repo:mona/app is:issue', per_page: 1 }),
    ).toMatchObject({
      total_count: 2,
      next_page: 2,
      items: [{ title: expect.stringContaining('Crash') }],
    });
  });
});

describe('files and commits', () => {
  it.each([
    ['accents and emoji', 'héllo 🌍\r\n'],
    ['a word that is valid base64', 'test'],
    ['a list of such words', 'list\nmain\ntest\ntrue\nnull\n'],
    ['JSON', '{ "a":  1 }\n'],
    ['nothing', ''],
  ])('writes and reads back %s as text', async (_kind, content) => {
    await write({ path: 'docs/a b#1?.md', content });
    expect(await read({ path: 'docs/a b#1?.md' })).toMatchObject({ encoding: 'utf-8', content });
    expect((await inRepo('GET_RAW_REPOSITORY_CONTENT', { path: 'docs/a b#1?.md' })).content).toBe(content);
  });

  it.each([
    ['padded', 'hello', base64('hello')],
    ['unpadded', 'héllo 🌍 all!!!\n', base64('héllo 🌍 all!!!\n')],
    ['wrapped', 'line\n'.repeat(40), `${base64('line\n'.repeat(40)).replace(/.{76}/g, '$&\n')}\n`],
  ])('decodes %s base64 that is sent without an encoding, and says so', async (_kind, decoded, content) => {
    expect((await write({ path: 'a.txt', content })).note).toContain('a.txt was decoded from base64');
    expect((await read({ path: 'a.txt' })).content).toBe(decoded);
  });

  it('decodes an image that is sent without an encoding', async () => {
    const content = base64([0x89, 0x50, 0x4e, 0x47, 0]);
    await write({ path: 'logo.png', content });
    expect(await read({ path: 'logo.png' })).toMatchObject({ encoding: 'base64', content, size: 5 });
  });

  it('stores base64 as it is when told that it is text', async () => {
    expect(await write({ path: 'a.txt', content: 'aGVsbG8=', encoding: 'utf-8' })).not.toHaveProperty('note');
    expect((await read({ path: 'a.txt' })).content).toBe('aGVsbG8=');
  });

  it("gives programs GitHub's base64", async () => {
    await write({ path: 'a.txt', content: 'hello' });
    const { full } = await run('GET_REPOSITORY_CONTENT', { ...repo, path: 'a.txt' });
    expect(Buffer.from(full.content.content, full.content.encoding).toString()).toBe('hello');
  });

  it('keeps a binary file in base64', async () => {
    const binary = { encoding: 'base64', content: Buffer.from([0x89, 0xff, 0xfe, 1]).toString('base64') };
    await write({ path: 'logo.png', ...binary });
    expect(await read({ path: 'logo.png' })).toMatchObject({ ...binary, size: 4 });
  });

  it('replaces a file without its sha, but not with a stale one', async () => {
    const { content } = await write({ path: 'a.txt', content: 'one' });
    await write({ path: 'a.txt', content: 'two' });
    await expect(write({ path: 'a.txt', content: 'three', sha: content.sha })).rejects.toThrow(
      'answered 409',
    );
    expect((await read({ path: 'a.txt' })).content).toBe('two');
  });

  it('deletes a file, and says when there is none', async () => {
    const file = { path: 'a.txt', message: 'Remove a' };
    await write({ path: 'a.txt', content: 'one' });
    expect((await inRepo('DELETE_A_FILE', file)).commit.message).toBe('Remove a');
    await expect(inRepo('DELETE_A_FILE', file)).rejects.toThrow('GitHub has no file a.txt there.');
  });

  it('reads the README, and a range of lines', async () => {
    await write({ path: 'README.md', content: 'one\r\ntwo\r\nthree' });
    expect((await inRepo('GET_A_REPOSITORY_README')).content).toBe('one\r\ntwo\r\nthree');
    const lines = (range) => inRepo('GET_RAW_REPOSITORY_CONTENT', { path: 'README.md', ...range });
    expect(await lines({ start_line: 2, end_line: 2 })).toMatchObject({ total_lines: 3, content: 'two\r\n' });
    await expect(lines({ start_line: 4 })).rejects.toThrow('which is line 3');
  });

  it('does not download a directory as if it were a file', async () => {
    await write({ path: 'docs/a.md', content: 'A' });
    await expect(inRepo('GET_RAW_REPOSITORY_CONTENT', { path: 'docs' })).rejects.toThrow(
      'path is not a file.',
    );
  });

  it('writes and deletes several files in one commit on a new branch', async () => {
    await write({ path: 'old.txt', content: 'Old' });
    const logo = { path: 'img/logo.bin', content: base64([0xff, 0]), encoding: 'base64' };
    const upserts = [{ path: 'src/a.ts', content: 'é' }, logo];
    const { commit } = await commitFiles({ branch: 'feature/x', upserts, deletes: ['old.txt'] });

    const comparison = await inRepo('COMPARE_TWO_COMMITS', { basehead: 'main...feature/x' });
    expect(comparison).toMatchObject({ ahead_by: 1, behind_by: 0, commits: [{ sha: commit.sha }] });
    const { files } = await inRepo('GET_A_COMMIT', { ref: 'feature/x' });
    expect(Object.fromEntries(files.map(({ filename, status }) => [filename, status]))).toEqual({
      'img/logo.bin': 'added',
      'old.txt': 'removed',
      'src/a.ts': 'added',
    });
    expect((await read({ path: logo.path, ref: 'feature/x' })).content).toBe(logo.content);
  });

  it('keeps a script executable when it is replaced', async () => {
    const post = async (path, body) =>
      (await mona.app({ method: 'POST', path: `/repos/mona/app/git/${path}`, body })).body.sha;
    const tree = await post('trees', {
      tree: [{ path: 'bin/ci/run', mode: '100755', type: 'blob', content: '#!' }],
    });
    const sha = await post('commits', { message: 'Script', tree, parents: [] });
    await inRepo('CREATE_BRANCH', { branch_name: 'scripts', sha });

    const upserts = ['bin/ci/run', 'bin/ci/notes'].map((path) => ({ path, content: '# New' }));
    await commitFiles({ branch: 'refs/heads/scripts', upserts });
    const { full } = await run('GET_A_TREE', { ...repo, tree_sha: 'scripts', recursive: true });
    expect(Object.fromEntries(full.tree.map(({ path, mode }) => [path, mode]))).toMatchObject({
      'bin/ci/run': '100755',
      'bin/ci/notes': '100644',
    });
  });

  it('loses neither of two commits that race for a branch', async () => {
    await Promise.all(
      ['a.txt', 'b.txt'].map((path) => commitFiles({ upserts: [{ path, content: 'Mine!' }] })),
    );
    expect((await read({})).map(({ path }) => path).sort()).toEqual(['README.md', 'a.txt', 'b.txt']);
  });

  it.each([false, 'false', '0'])('lists only the top of a tree when recursive is %j', async (recursive) => {
    await write({ path: 'docs/a.md', content: 'A' });
    const { tree } = await inRepo('GET_A_TREE', { tree_sha: 'main', recursive });
    expect(tree.map(({ path }) => path).sort()).toEqual(['README.md', 'docs']);
  });

  it('lists a directory, and the root when there is no path', async () => {
    await write({ path: 'docs/a.md', content: 'A' });
    expect(await read({ path: 'docs' })).toEqual([{ type: 'file', path: 'docs/a.md', size: 1 }]);
    for (const path of [undefined, '', '/', '.']) {
      expect(await read({ path })).toContainEqual(expect.objectContaining({ type: 'dir', path: 'docs' }));
    }
  });

  it("lists a path's commits with their authors", async () => {
    const author = { author__name: 'Hubot', author__email: 'hubot@example.com' };
    const { commit } = await write({ path: 'a.txt', content: 'A', message: 'Add a', ...author });
    await write({ path: 'b.txt', content: 'B' });
    expect((await see('LIST_COMMITS', { ...repo, path: 'a.txt' })).commits).toMatchObject([
      {
        sha: commit.sha,
        commit: { message: 'Add a', author: { name: 'Hubot', email: 'hubot@example.com' } },
      },
    ]);
  });
});

describe('pull requests', () => {
  async function openPull() {
    await inRepo('CREATE_BRANCH', { branch_name: 'fix' });
    await write({ path: 'fix.txt', content: 'Fixed', branch: 'fix' });
    return see('CREATE_A_PULL_REQUEST', { ...repo, title: 'Fix the crash', head: 'fix', base: 'main' });
  }

  it('opens one from a branch as the acting account, and lists it', async () => {
    const pull = await openPull();
    expect(pull).toMatchObject({
      user: { login: 'mona' },
      head: { ref: 'fix', repo: { full_name: 'mona/app' } },
    });
    expect((await read({ path: 'fix.txt', ref: 'fix' })).content).toBe('Fixed');
    expect((await see('LIST_PULL_REQUESTS', repo)).pull_requests).toMatchObject([{ number: pull.number }]);
    expect((await see('LIST_PULL_REQUESTS', { ...repo, state: 'closed' })).pull_requests).toEqual([]);
  });

  it('edits one, finds it by its filters, and closes it', async () => {
    const pull = { pull_number: (await openPull()).number };
    expect((await inRepo('UPDATE_A_PULL_REQUEST', { ...pull, title: 'Mend' })).title).toBe('Mend');
    expect((await inRepo('LIST_COMMITS_ON_A_PULL_REQUEST', pull)).commits).toContainEqual(
      expect.objectContaining({ commit: expect.objectContaining({ message: 'Write a file' }) }),
    );
    expect((await inRepo('FIND_PULL_REQUESTS', { author: 'mona' })).items).toMatchObject([{ title: 'Mend' }]);
    expect(await inRepo('CLOSE_PULL_REQUEST', pull)).toMatchObject({ state: 'closed', merged: false });
    expect((await inRepo('FIND_PULL_REQUESTS', { author: 'mona' })).items).toEqual([]);
  });

  it('goes through a review, with remarks on lines', async () => {
    const { number, head } = await openPull();
    const pull = { pull_number: number };
    await inRepo('ADD_A_REPOSITORY_COLLABORATOR', { username: 'hubot' });
    const asked = await inRepo('REQUEST_REVIEWERS_FOR_A_PULL_REQUEST', { ...pull, reviewers: ['hubot'] });
    expect(asked.requested_reviewers).toEqual([{ login: 'hubot' }]);

    const remark = { path: 'fix.txt', line: 1, body: 'Why?' };
    await inRepo(
      'CREATE_A_REVIEW_COMMENT_FOR_A_PULL_REQUEST',
      { ...pull, ...remark, commit_id: head.sha },
      hubot,
    );
    const comments = [{ path: 'fix.txt', position: 1, body: 'Nice' }];
    await inRepo('CREATE_A_REVIEW_FOR_A_PULL_REQUEST', { ...pull, event: 'APPROVE', comments }, hubot);
    expect((await inRepo('LIST_REVIEWS_FOR_A_PULL_REQUEST', pull)).reviews).toMatchObject([
      { state: 'APPROVED', user: { login: 'hubot' } },
    ]);
    expect((await inRepo('LIST_REVIEW_COMMENTS_ON_A_PULL_REQUEST', pull)).comments).toMatchObject([
      remark,
      { body: 'Nice' },
    ]);
  });

  it('merges only at the expected head commit', async () => {
    const { number, head } = await openPull();
    const pull = { ...repo, pull_number: number };
    await expect(run('MERGE_A_PULL_REQUEST', { ...pull, sha: '0'.repeat(40) })).rejects.toThrow(/answered 4/);
    expect(
      await see('MERGE_A_PULL_REQUEST', { ...pull, sha: head.sha, merge_method: 'squash' }),
    ).toMatchObject({ merged: true });
    expect(await see('GET_A_PULL_REQUEST', pull)).toMatchObject({
      state: 'closed',
      merged: true,
      merged_by: { login: 'mona' },
    });
  });
});

describe('branches, tags and releases', () => {
  it('makes a branch from another, and deletes it by either form of its name', async () => {
    const { commit } = await commitFiles({ branch: 'base', upserts: [{ path: 'a.txt', content: 'A' }] });
    await inRepo('CREATE_BRANCH', { branch_name: 'feature/x', sha: 'base' });
    expect((await inRepo('GET_A_BRANCH', { branch: 'feature/x' })).commit.sha).toBe(commit.sha);
    await inRepo('DELETE_A_REFERENCE', { ref: 'refs/heads/feature/x' });
    await inRepo('DELETE_A_REFERENCE', { ref: 'heads/base' });
    expect((await inRepo('LIST_BRANCHES')).branches).toMatchObject([{ name: 'main' }]);
  });

  it('tags a commit', async () => {
    const { sha } = (await inRepo('GET_A_REFERENCE', { ref: 'heads/main' })).object;
    expect(await inRepo('CREATE_A_REFERENCE', { ref: 'tags/v1', sha })).toMatchObject({
      ref: 'refs/tags/v1',
      object: { sha },
    });
    const body = { tag: 'v2', message: 'Annotated', object: sha, type: 'commit' };
    await mona.app({ method: 'POST', path: '/repos/mona/app/git/tags', body });
    expect((await inRepo('LIST_REPOSITORY_TAGS')).tags).toContainEqual(
      expect.objectContaining({ name: 'v2' }),
    );
  });

  it('publishes a release, and does not take a draft for the latest', async () => {
    const { body } = await inRepo('GENERATE_RELEASE_NOTES', { tag_name: 'v1' });
    await inRepo('CREATE_A_RELEASE', { tag_name: 'v1', body });
    await inRepo('CREATE_A_RELEASE', { tag_name: 'v2', draft: true });
    expect(await inRepo('GET_THE_LATEST_RELEASE')).toMatchObject({ tag_name: 'v1', body });
    expect((await inRepo('LIST_RELEASES')).releases).toHaveLength(2);
  });
});

describe('checks and Actions', () => {
  it("lists a commit's checks", async () => {
    const [{ sha }] = (await inRepo('LIST_COMMITS')).commits;
    const body = { name: 'lint', head_sha: sha, status: 'completed', conclusion: 'failure' };
    await mona.app({ method: 'POST', path: '/repos/mona/app/check-runs', body });
    expect((await inRepo('LIST_CHECK_RUNS_FOR_A_REF', { ref: sha })).check_runs).toMatchObject([
      { name: 'lint', conclusion: 'failure' },
    ]);
  });

  // The emulator has no way to define a workflow.
  it('lists nothing for a repository without workflows', async () => {
    expect(await inRepo('LIST_REPOSITORY_WORKFLOWS')).toEqual({ total_count: 0, workflows: [] });
    expect(await inRepo('LIST_WORKFLOW_RUNS_FOR_A_REPOSITORY')).toEqual({
      total_count: 0,
      workflow_runs: [],
    });
  });
});
