import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { say, use } from '../support/anthropic-model.ts';
import { CHECKOUT, codeBlocks } from '../support/cli.ts';
import { startWithHarness } from '../support/harness-session.ts';
import { GITHUB_TOKEN, REPO, startGitHub } from '../support/hosts.ts';
import composioSdk from '../support/programs/composio-sdk.ts';
import { scratchFolder } from '../support/scratch.ts';
import { startWithGitHub } from '../support/server.ts';
import { askGitHub, openIssue } from '../support/triggers.ts';
import { newVisitor } from '../support/visitor.ts';

/** Types the commands of an example's README, in a copy of its folder. */
function follow(name, tollgate, prepare = () => {}) {
  const cwd = scratchFolder();
  cpSync(join(CHECKOUT, 'examples', name), cwd, { recursive: true });
  prepare(cwd);
  const PATH = [CHECKOUT, dirname(process.execPath), '/usr/bin', '/bin'].join(':');
  const env = { PATH, HOME: cwd, TOLLGATE_URL: tollgate.url, TOLLGATE_API_KEY: tollgate.key };
  const script = codeBlocks(`examples/${name}/README.md`, 'sh').join('');
  const child = spawn('bash', ['-ec', `exec 2>&1\n${script}`], {
    cwd,
    env,
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  onTestFinished(() => child.kill());
  let output = '';
  child.stdout.on('data', (chunk) => {
    output += chunk;
  });
  return { printed: () => output, done: once(child, 'close').then(([code]) => ({ code, output })) };
}

async function startWithIssue() {
  const github = await startGitHub();
  const started = await startWithHarness('claude-code', { hosts: [github] });
  await started.tollgate.post('/v1/integrations/composio/github/connect', { token: GITHUB_TOKEN });
  await openIssue(github, { title: 'The cart forgets its items' });
  return { ...started, issue: () => askGitHub(github, 'GET', '/issues/1') };
}

const onIssue = (tool_slug, more) => () => [
  use('mcp__composio__COMPOSIO_MULTI_EXECUTE_TOOL', {
    tools: [{ tool_slug, arguments: { ...REPO, issue_number: 1, ...more } }],
    sync_response_to_workbench: false,
  }),
];
const label = onIssue('GITHUB_ADD_LABELS_TO_AN_ISSUE', { labels: ['bug'] });
const done = () => [say('Done.')];

test('issue triage labels at once, and closes only once a person approves', async () => {
  const { tollgate, model, issue } = await startWithIssue();
  model.willDo(label, onIssue('GITHUB_CLOSE_ISSUE'), done);
  const example = follow('issue-triage', tollgate);
  const approvals = async () => (await tollgate.get('/v1/approvals')).data;
  await expect.poll(approvals, { timeout: 40_000 }).toMatchObject([{ tool_slug: 'GITHUB_CLOSE_ISSUE' }]);
  expect(await issue()).toMatchObject({ state: 'open', labels: [{ name: 'bug' }] });
  await tollgate.post(`/v1/approvals/${(await approvals())[0].id}/approve`);
  expect(await example.done).toMatchObject({ code: 0 });
  expect((await issue()).state).toBe('closed');
});

test('the trigger starts an agent that is told of the issue, and labels it', async () => {
  const { tollgate, model, issue } = await startWithIssue();
  model.willDo(label, done);
  expect(await follow('issue-trigger', tollgate).done).toMatchObject({
    code: 0,
    output: expect.stringContaining('FIRING'),
  });
  await expect.poll(issue, { timeout: 40_000 }).toMatchObject({ labels: [{ name: 'bug' }] });
  expect(JSON.stringify(model.turns[0])).toContain('The cart forgets its items');
});

test("Composio's SDK has its user connect, and opens an issue", async () => {
  const { tollgate, github } = await startWithGitHub();
  const example = follow('composio-sdk', tollgate, (cwd) =>
    symlinkSync(composioSdk(), join(cwd, 'node_modules')),
  );
  await expect.poll(example.printed).toContain('Connect GitHub at');
  const visitor = newVisitor();
  await visitor.submit(await visitor.open(/http\S+/.exec(example.printed())[0]), {
    'field.token': GITHUB_TOKEN,
  });
  expect(await example.done).toMatchObject({ code: 0, output: expect.stringContaining('Opened issue 1.') });
  expect(await github.issues()).toMatchObject([{ title: 'The cart forgets its items' }]);
});
