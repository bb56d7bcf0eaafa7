import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { Tollgate } from '../../src/client/index.ts';
import { MODEL_KEY, say, use } from '../support/anthropic-model.ts';
import { storedBytes } from '../support/cli.ts';
import { startGitea } from '../support/gitea.ts';
import { startWithHarness } from '../support/harness-session.ts';
import { startTlsFront } from '../support/hosts.ts';
import { git, repository } from '../support/projects.ts';
import { newTrigger } from '../support/triggers.ts';

const SHOP = {
  '.gitignore': 'node_modules\n',
  'package.json': JSON.stringify({ scripts: { dev: 'node server.js' }, dependencies: { page: 'file:page' } }),
  'page/package.json': JSON.stringify({ name: 'page', version: '1.0.0' }),
  'page/index.js': "module.exports = () => require('fs').readFileSync('title.txt');",
  'server.js': "require('http').createServer((_, reply) => reply.end(require('page')())).listen(3000);",
  'title.txt': 'Shop',
  '.claude/skills/retitle/SKILL.md':
    '---\nname: retitle\ndescription: Changes the title.\n---\nThe title is in title.txt. Check it with npm run dev.',
};

test('a triggered Claude Code run clones, uses a skill, serves and pushes a branch, but not main', async () => {
  const gitea = await startGitea({ publicUrl: 'https://git.example' });
  onTestFinished(gitea.stop);
  await gitea.api('POST', '/user/repos', { name: 'shop', private: true, default_branch: 'main' });
  const folder = repository(SHOP);
  const remote = `http://mona:${gitea.token}@${gitea.address}/mona/shop.git`;
  git(folder, 'push', remote, 'HEAD:main');

  const front = await startTlsFront('git.example', { host: '127.0.0.1', port: new URL(gitea.url).port });
  const { tollgate, model } = await startWithHarness('claude-code', { hosts: [front] });
  await tollgate.post('/v1/secrets', {
    name: 'GITEA',
    value: gitea.token,
    bindings: [{ host: 'git.example' }],
  });
  const trigger = await newTrigger(
    tollgate,
    { name: 'Nightly', cron: '0 3 1 1 *', prompt: 'Call the shop Emporium' },
    {
      harness: 'claude-code',
      command: undefined,
      secrets: ['ANTHROPIC_API_KEY'],
      setup: ['npm install --offline --no-package-lock'],
      keep_alive_minutes: 5,
      repositories: [{ url: 'https://git.example/mona/shop', secret: 'GITEA' }],
    },
  );

  const seen = [];
  const next = (block) => (result) => seen.push(result) && [block];
  model.willDo(
    () => [use('Skill', { skill: 'retitle' })],
    () => [use('Bash', { command: 'npm run dev', run_in_background: true })],
    () => [
      use('Bash', {
        command: 'printf Emporium >title.txt; until curl -s localhost:3000; do sleep 0.1; done',
      }),
    ],
    next(use('Bash', { command: 'git commit -qam Retitle && git push origin HEAD:main' })),
    next(use('Bash', { command: 'git checkout -qb retitle && git push' })),
    () => [say('It is on the branch retitle.')],
  );
  await tollgate.post(`${trigger.path}/firings`, {});
  const [{ session_id }] = await trigger.until('completed');

  expect(JSON.stringify(model.turns[1].messages)).toContain('The title is in title.txt.');
  expect(seen).toEqual(['Emporium', expect.stringContaining('[remote rejected] HEAD -> main')]);
  git(folder, 'fetch', remote, 'main:main', 'retitle:retitle');
  expect(['main', 'retitle'].map((branch) => git(folder, 'show', `${branch}:title.txt`))).toEqual([
    'Shop',
    'Emporium',
  ]);
  expect(git(folder, 'log', '-1', '--format=%an%n%B', 'retitle')).toMatch(
    /^Nightly .*Co-authored-by: Claude/s,
  );

  const client = new Tollgate({ url: tollgate.url, apiKey: tollgate.key });
  const connection = await client.sessions.connect(session_id, 3000);
  connection.write('GET / HTTP/1.0\r\n\r\n');
  expect(await text(connection)).toMatch(/\r\nEmporium$/);
  const everything = String(storedBytes(tollgate.dataDir));
  expect([gitea.token, MODEL_KEY].filter((value) => everything.includes(value))).toEqual([]);
});
