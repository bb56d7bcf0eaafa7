import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Tollgate } from '../../src/client/index.ts';
import { newUser } from '../support/cli.ts';
import { GITHUB_TOKEN } from '../support/hosts.ts';
import { writeFiles } from '../support/scratch.ts';
import { startWithGitHub, WITH_GITHUB } from '../support/server.ts';
import { newVisitor } from '../support/visitor.ts';

const TRIAGE = readFileSync(new URL('../../examples/issue-triage/environment.toml', import.meta.url), 'utf8');

async function startWithUser(files) {
  const { tollgate, account } = await startWithGitHub();
  const user = newUser({ files, env: { TOLLGATE_URL: tollgate.url, TOLLGATE_API_KEY: tollgate.key } });
  const type = (line, options) => user.tollgate(line.split(' '), options);
  return { tollgate, account, user, type, client: new Tollgate({ url: tollgate.url, apiKey: tollgate.key }) };
}

test('env check says what a file grants, as Windows saves it too, or names the line at fault', async () => {
  const { client, user, type } = await startWithUser({
    'environment.toml': `\ufeff${TRIAGE.replaceAll('\n', '\r\n').replace('["github"]', '["GitHub"]')}`,
    'typo.toml': TRIAGE.replace('harness', 'harnes'),
  });
  await client.secrets.set({ name: 'ANTHROPIC_API_KEY', value: 'a-key' });
  expect(await type('env check')).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(
      /api\.anthropic\.com.*github: 5 of [\d,]+ tools.*GITHUB_CLOSE_ISSUE \(with approval\)/s,
    ),
  });
  expect(await type('env check typo.toml')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('typo.toml:2: harnes'),
  });
  expect(await client.environments.list()).toEqual([]);

  const { config } = await client.environments.save(TRIAGE);
  writeFiles(user.project, { 'shown.toml': (await type('env show issue-triage')).stdout });
  expect(JSON.parse((await type('env save shown.toml --json')).stdout)).toMatchObject({ version: 1, config });
});

test('init names a schema that is there', async () => {
  const { project, tollgate } = newUser();
  await tollgate(['init']);
  const [, path] = /^#:schema (.*)/.exec(readFileSync(join(project, 'environment.toml'), 'utf8'));
  expect(JSON.parse(readFileSync(join(project, path))).required).toEqual(['name', 'harness']);
});

test('with no server running, an environment that may launch jobs is told that it cannot', async () => {
  const files = {
    'environment.toml': 'name = "a"\nharness = "command"\ncommand = ["sh"]\ntools.veri = true',
  };
  expect(await newUser({ files }).tollgate(['exec', 'true'])).toMatchObject({
    code: 0,
    stderr: expect.stringContaining('cannot launch jobs'),
  });
});

test('reconnecting an account that still works waits for the link, and keeps its id', async () => {
  const { user, account } = await startWithUser();
  const reconnect = user.start(['accounts', 'reconnect', account.account_id]);
  await reconnect.untilPrinted('/link/');
  const visitor = newVisitor();
  await visitor.submit(await visitor.open(reconnect.output.stdout.trim()), {
    'field.token': GITHUB_TOKEN,
  });
  expect((await reconnect.done).stdout).toContain(`Reconnected ${account.account_id} as mona.`);
});

test('an OAuth app is saved with its redirect URI, and its secret is never shown', async () => {
  const { tollgate, client, type } = await startWithUser();
  const created = await type('oauth-apps create gmail --client-id my-app', { input: 'the-secret\n' });
  expect(created.stdout).toContain(`${tollgate.url}/connect/gmail/callback`);
  const apps = await client.oauthApps.list();
  expect(apps).toMatchObject([{ credentials: { client_id: 'my-app' } }]);
  expect(JSON.stringify([created, apps])).not.toContain('the-secret');
  await client.oauthApps.delete(apps[0].id);
  expect(await client.oauthApps.list()).toEqual([]);
});

test('usage adds up the calls of each toolkit', async () => {
  const { tollgate, type } = await startWithUser();
  const session = await tollgate.newSession(WITH_GITHUB);
  await session.execute(Array(2).fill({ tool_slug: 'GITHUB_GET_THE_AUTHENTICATED_USER', arguments: {} }));
  expect((await type('usage --by toolkit')).stdout).toMatch(/^github +2 +\$0\.0010/m);
});
