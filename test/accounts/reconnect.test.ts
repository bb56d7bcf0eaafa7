// Runs on PostgreSQL too.
import { expect, test } from 'vitest';
import { GITHUB_TOKEN, OTHER_GITHUB_TOKEN } from '../support/hosts.ts';
import { connectMcp } from '../support/mcp.ts';
import { startWithGitHub } from '../support/server.ts';
import { newVisitor } from '../support/visitor.ts';

const CONNECT = '/v1/integrations/composio/github/connect';

async function startRenewal(options) {
  const { tollgate } = await startWithGitHub(options);
  const { account_id } = await tollgate.post(CONNECT, { token: GITHUB_TOKEN, verify: true });
  const path = `/api/v3/connected_accounts/${account_id}`;
  await tollgate.patch(path, { is_default: true });
  const visitor = newVisitor();
  const page = await visitor.open((await tollgate.post(`${path}/refresh`)).redirect_url);
  return { tollgate, path, renewWith: (token) => visitor.post(page, { 'field.token': token }) };
}

test("a link that renews an account does not make it someone else's", async () => {
  const { renewWith } = await startRenewal();
  expect((await renewWith(OTHER_GITHUB_TOKEN)).text).toContain('that was hubot');
  expect((await renewWith(GITHUB_TOKEN)).text).toContain('is connected');
});

test('a link dies when its account is disabled', async () => {
  const { tollgate, path, renewWith } = await startRenewal();
  await tollgate.patch(`${path}/status`, { enabled: false });
  expect([(await renewWith(GITHUB_TOKEN)).status, (await tollgate.get(path)).status]).toEqual([
    404,
    'INACTIVE',
  ]);
});

test("an agent's links never cancel anyone else's", async () => {
  const { tollgate, renewWith } = await startRenewal();
  await tollgate.post(CONNECT, { alias: 'work' });
  const { call } = await connectMcp(tollgate);
  await call('MANAGE_CONNECTIONS', { toolkits: ['github'], reinitiate_all: true });
  const { data } = await call('MANAGE_CONNECTIONS', {
    toolkits: [{ name: 'github', action: 'add', alias: 'work' }],
  });
  expect(data.results.github.error_message).toContain('Choose another alias');
  expect((await renewWith(GITHUB_TOKEN)).text).toContain('is connected');
});

test('an approval does not carry over to a new credential', async () => {
  const { tollgate, renewWith } = await startRenewal({ config: { limits: { approval_wait_seconds: 0 } } });
  const { execute } = await connectMcp(tollgate, { require_approval: { toolkits: ['github'] } });
  const calls = [{ tool_slug: 'GITHUB_GET_THE_AUTHENTICATED_USER' }];
  await execute(calls);
  await tollgate.post(`/v1/approvals/${(await tollgate.get('/v1/approvals')).data[0].id}/approve`);
  await renewWith(GITHUB_TOKEN);
  expect((await execute(calls)).data.results).toMatchObject([{ error_code: 'approval_pending' }]);
});
