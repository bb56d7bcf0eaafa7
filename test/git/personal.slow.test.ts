import { expect, test } from 'vitest';
import { ACCOUNTS } from '../support/accounts.ts';
import { json, startForge } from '../support/forge.ts';
import { startHost } from '../support/hosts.ts';
import { addPerson } from '../support/people.ts';
import { git } from '../support/projects.ts';
import { recordedCalls } from '../support/recorded-calls.ts';
import { startTollgate } from '../support/server.ts';

const WHO = 'GITHUB_GET_THE_AUTHENTICATED_USER';

test('tools, the workbench and repositories act as whoever started the session, and never as anyone else', async () => {
  const forge = await startForge('github.com', 'mona/shop', { 'a.txt': 'one\n' });
  const api = await startHost('api.github.com', ({ method, url, headers }, response) => {
    const login = headers.authorization.split('token-of-the-user-')[1].toUpperCase();
    if (url === '/user') return json(response, 200, { login });
    if (method === 'GET') return json(response, 200, []);
    const side = { ref: 'fix', repo: { id: 1 } };
    json(response, 201, { number: 1, html_url: `https://github.com/by/${login}`, head: side, base: side });
  });
  const tollgate = await startTollgate({ hosts: [forge, api] });
  const [ada, bob] = [await addPerson(tollgate, 'ada'), await addPerson(tollgate, 'bob')];
  const connect = (who, name, personal) =>
    who.post(`${ACCOUNTS}/github/connect`, { token: `token-of-the-user-${name}`, personal });
  await connect(tollgate, 'bot', false);
  const { account_id } = await connect(ada, 'ada', true);
  await tollgate.post('/v1/secrets', { name: 'GITHUB_TOKEN', value: 'token-of-the-user-bot' });
  const url = 'https://github.com/mona/shop.git';
  const common = {
    ...{ harness: 'command', command: ['sh'], secrets: ['GITHUB_TOKEN'] },
    tools: { composio: { toolkits: ['github'], accounts: 'personal', workbench: true } },
  };
  const setup = ['cat /proc/sys/kernel/random/uuid >~/made'];
  await tollgate.post('/v1/environments', { ...common, name: 'shop', repositories: [{ url }], setup });
  await tollgate.post('/v1/environments', { ...common, name: 'unlisted' });
  const start = async (person, environment_id = 'shop') =>
    person.session((await person.post('/v1/sessions', { environment_id })).id);
  const made = async (session) => (await session.sh('cat ~/made')).stdout;

  forge.token = 'token-of-the-user-ada';
  const adas = await start(ada);
  expect((await adas.execute([{ tool_slug: WHO }])).data.results[0].response.data.login).toBe('ADA');
  const code_to_execute = `print(run_composio_tool("${WHO}", {})[0]["data"]["login"])`;
  expect((await adas.callTool('COMPOSIO_REMOTE_WORKBENCH', { code_to_execute })).data.stdout).toBe('ADA\n');

  const push = await adas.sh('git checkout -qb fix; echo two >a.txt; git commit -qam Fix; git push -q');
  expect([push.stderr, git(forge.bare, 'log', '-1', '--format=%ae', 'fix').trim()]).toEqual(['', ada.email]);
  expect((await ada.post(`${adas.path}/pull_request`, {})).url).toBe('https://github.com/by/ADA');
  const writes = await recordedCalls(tollgate, { target: 'mona/shop' });
  expect(new Set(writes.map(({ tool }) => tool))).toEqual(new Set(['GIT_PUSH', 'GIT_OPEN_PULL_REQUEST']));
  for (const write of writes)
    expect(write).toMatchObject({ person_id: ada.id, account_id, outcome: 'succeeded' });

  // The workspace's account and its secret could both reach the repository now.
  forge.token = 'token-of-the-user-bot';
  const unlisted = await start(ada, 'unlisted');
  await unlisted.sh(`git clone -q ${url} .; echo three >a.txt`);
  expect((await ada.call('POST', `${unlisted.path}/pull_request`, {})).body.error?.message).toContain(
    'List it under [[repositories]]',
  );
  const bobs = await start(bob);
  const { body } = await bob.call('POST', `${bobs.path}/exec`, { command: ['cat', 'a.txt'] });
  expect(body.error).toMatchObject({ code: 'clone_failed', message: expect.stringContaining('--personal') });

  forge.token = 'token-of-the-user-bob';
  await connect(bob, 'bob', true);
  const [ofAda, ofBob] = [await made(adas), await made(bobs)];
  expect(ofBob).toMatch(/^[\w-]{36}\n$/);
  expect(ofBob).not.toBe(ofAda);

  await ada.delete(`${ACCOUNTS}/${account_id}`);
  const proposal = await ada.call('POST', `${adas.path}/pull_request`, {});
  expect(proposal.body.error.message).toContain('tollgate connect github --personal');
});
