import { createEmulator } from 'emulate';
import { afterAll, beforeEach, describe, expect, it } from 'vitest';
import { z } from 'zod';
import { limitsSchema } from '../../base/limits.ts';
import { Outbound, outboundSchema } from '../../base/outbound/outbound.ts';
import { fixedGrant } from '../../engine/accounts/credential.ts';
import { Catalog } from '../../engine/catalog/catalog.ts';
import { AppClients } from '../../engine/execution/app-client.ts';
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
        { owner: 'mona', name: 'app', auto_init: true },
        { owner: 'hubot', name: 'scripts', private: true, auto_init: true },
      ],
    },
  },
});
const outbound = new Outbound(outboundSchema.parse({}));
const clients = new AppClients(outbound, limitsSchema.parse({}), { github: { base_url: emulator.url } });
const mona = clients.connect(github, fixedGrant(github.auth[1], { token: 'token-of-mona' }));
const hubot = clients.connect(github, fixedGrant(github.auth[1], { token: 'token-of-hubot' }));
const catalog = new Catalog([github]);
const repo = { owner: 'mona', repo: 'app' };

beforeEach(() => emulator.reset());
afterAll(async () => {
  await outbound.close();
  await emulator.close();
});

/** Runs a tool, and checks that the result fits its output schema and that an agent sees no noise. */
async function run(action, args, app = mona) {
  const tool = catalog.toolIn(github, `GITHUB_${action}`, 'slug');
  const full = await tool.prepare(args)(app);
  const seen = tool.forAgent?.(full) ?? full;
  z.fromJSONSchema(tool.outputSchema()).parse(full);
  expect(JSON.stringify(seen)).not.toMatch(/"(node_id|url|_links|(?!html_|clone_)\w+_url)":/);
  return { full, seen };
}

const see = async (action, args, app = mona) => (await run(action, args, app)).seen;
const createIssue = (args) => see('CREATE_AN_ISSUE', { ...repo, ...args });
const write = (args) => see('CREATE_OR_UPDATE_FILE_CONTENTS', { ...repo, message: 'Write a file', ...args });
const read = async (args) => (await see('GET_REPOSITORY_CONTENT', { ...repo, ...args })).content;

describe('accounts and repositories', () => {
  it('names the owner of each token', async () => {
    expect(await github.identify(mona)).toEqual({ name: 'mona' });
    expect(await github.identify(hubot)).toEqual({ name: 'hubot' });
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
    await mona({ method: 'POST', path: '/repos/mona/app/milestones', body: { title: 'v1' } });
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
    ['text that looks like base64', 'aGVsbG8='],
    ['nothing', ''],
  ])('writes and reads back %s as text', async (_kind, content) => {
    await write({ path: 'docs/a b#1?.md', content });
    expect(await read({ path: 'docs/a b#1?.md' })).toMatchObject({ encoding: 'utf-8', content });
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

  it('replaces a file only when given its sha', async () => {
    await write({ path: 'a.txt', content: 'one' });
    await expect(write({ path: 'a.txt', content: 'two' })).rejects.toThrow(/422.*sha/);
    await write({ path: 'a.txt', content: 'two', sha: (await read({ path: 'a.txt' })).sha });
    expect((await read({ path: 'a.txt' })).content).toBe('two');
  });

  it('lists a directory, and the root when there is no path', async () => {
    await write({ path: 'docs/a.md', content: 'A' });
    expect(await read({ path: 'docs' })).toEqual([{ type: 'file', path: 'docs/a.md', size: 1 }]);
    expect(await read({})).toContainEqual(expect.objectContaining({ type: 'dir', path: 'docs' }));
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
    const [{ sha }] = (await see('LIST_COMMITS', repo)).commits;
    await mona({ method: 'POST', path: '/repos/mona/app/git/refs', body: { ref: 'refs/heads/fix', sha } });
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
