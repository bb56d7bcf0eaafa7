import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { DAY, MINUTE } from '../../src/base/clock.ts';
import { Tollgate } from '../../src/client/index.ts';
import { callScript, inParts } from '../support/api.ts';
import { CREATE, startHosted } from '../support/backends.ts';
import { storedBytes } from '../support/cli.ts';
import { startJob } from '../support/compute.ts';
import { OTHER_GITHUB_TOKEN, REPO, startHost } from '../support/hosts.ts';
import { connectMcp } from '../support/mcp.ts';
import { connectByOAuth, GET_PROFILE, startWithScriptedProvider } from '../support/oauth.ts';
import { manualClock, startTollgate, startWithGitHub, WITH_GITHUB } from '../support/server.ts';
import { ISSUE_ADDED, newTrigger, openIssue } from '../support/triggers.ts';

const NPM = 'npm_storedAndNeverGranted0123456789';
const GRANTED = 'sk-granted-to-the-session-0123456789';
const GET_ISSUE = { tool_slug: 'GITHUB_GET_AN_ISSUE', arguments: { ...REPO, issue_number: 1 } };

const store = (tollgate, name, value) =>
  tollgate.post('/v1/secrets', { name, value, bindings: [{ host: 'api.example' }] });

test('a reply loses every kind of value that its workspace has, at once on another server, and nothing else', async () => {
  let page = '';
  const host = await startHost('pages.example', (_request, response) => response.end(page));
  const clock = manualClock();
  const variables = {
    TOLLGATE_METRICS_TOKEN: 'the-token-for-metrics-0123456789',
    SEARCH_KEY: 'tvly-0123456789',
  };
  const config = { toolkits: { composio_search: { provider: 'tavily', api_key_env: 'SEARCH_KEY' } } };
  const { tollgate, account, github } = await startWithGitHub({ clock, variables, config });
  const other = await startTollgate({
    dataDir: tollgate.dataDir,
    hosts: [host, github],
    clock,
    variables,
    config,
  });
  const session = await other.newSession({ network: { allow: ['pages.example'] } });
  const read = async (lines) => {
    page = lines.join('\n');
    return (await session.curl('https://pages.example')).body.split('\n');
  };
  expect(await read([NPM])).toEqual([NPM]);

  await store(tollgate, 'NPM_TOKEN', 'the-value-before-a-rotation');
  await store(tollgate, 'NPM_TOKEN', NPM);
  await store(tollgate, 'GONE', 'the-value-of-a-deleted-secret');
  await tollgate.delete('/v1/secrets/GONE');
  const common = ['true', '1234', 'production', 'xxxxxxxxxxxxxxxxxxxx'];
  for (const [at, value] of common.entries()) await store(tollgate, `COMMON_${at}`, value);
  const credentials = { client_id: 'the-client-id-is-public', client_secret: 'the-client-secret' };
  await tollgate.post('/api/v3.1/auth_configs', {
    toolkit: { slug: 'gmail' },
    auth_config: { type: 'use_custom_auth', authScheme: 'OAUTH2', credentials },
  });
  await tollgate.post('/v1/integrations/composio/github/connect', {
    token: OTHER_GITHUB_TOKEN,
    alias: 'bot',
  });
  const webhook = await tollgate.post('/v1/webhooks', { url: 'https://pages.example', events: ['job.*'] });
  const foreign = tollgate.as((await tollgate.post('/v1/workspaces', { name: 'other' })).api_key.key);
  await store(foreign, 'THEIRS', 'a-secret-of-another-workspace');
  const values = [
    ...[NPM, 'the-value-before-a-rotation', 'the-value-of-a-deleted-secret'],
    ...[OTHER_GITHUB_TOKEN, credentials.client_secret, webhook.secret],
    (await tollgate.post(`/v1/webhooks/${webhook.id}/rotate_secret`)).secret,
    (await tollgate.post('/v1/inbound_webhooks', { account_id: account.account_id })).secret,
    (await tollgate.post('/v1/api_keys', { name: 'ci', kind: 'member' })).key,
    ...[tollgate.key, ...Object.values(variables)],
    readFileSync(join(tollgate.dataDir, 'master.key'), 'utf8').trim().replace('=', ''),
  ];
  const harmless = [...common, credentials.client_id, 'a-secret-of-another-workspace'];
  expect(await read([...values, ...harmless])).toEqual([...values.map(() => 'REDACTED'), ...harmless]);

  // Left idle, it would be paused at some moment of the second day.
  await session.act('pause');
  clock.advance(DAY);
  await session.act('resume');
  const former = ['the-value-before-a-rotation', 'the-value-of-a-deleted-secret'];
  await expect.poll(() => read([NPM, ...former])).toEqual(['REDACTED', ...former]);
});

test("an account's password is known, and its user name and subdomain are not", async () => {
  const jira = await startHost('acme-software.atlassian.net', (_request, response) => response.end('{}'));
  const tollgate = await startTollgate({ hosts: [jira] });
  const credentials = {
    subdomain: 'acme-software',
    username: 'mona@shop.example',
    password: 'pass wörd 0123',
  };
  await tollgate.post('/v1/integrations/composio/confluence/connect', { credentials });
  const session = await tollgate.newSession({ command: ['cat'] });
  const { prompt } = await session.run(Object.values(credentials).join(', '));
  expect(prompt).toBe('acme-software, mona@shop.example, REDACTED');
});

test("an account's tokens are known as soon as they are granted or refreshed", async () => {
  const clock = manualClock();
  const { tollgate, script } = await startWithScriptedProvider({ clock });
  const refusalOf = async (TOKEN) =>
    (await tollgate.call('POST', '/v1/environments', { name: 'test', harness: 'codex', env: { TOKEN } })).body
      .error?.message;
  const { execute } = await connectMcp(tollgate);
  for (const round of ['first', 'next']) {
    const tokens = { access_token: `${round}-access-token`, refresh_token: `${round}-refresh-token` };
    script.token = () => [200, { ...tokens, expires_in: 60 }];
    expect(await refusalOf(tokens.access_token)).toBeUndefined();
    await (round === 'first' ? connectByOAuth(tollgate) : execute([GET_PROFILE]));
    for (const token of Object.values(tokens))
      expect(await refusalOf(token)).toContain('the credential of the gmail account');
    clock.advance(MINUTE);
  }
});

test("a value gets into an approval neither as an agent's argument nor as a person's reason", async () => {
  const { tollgate } = await startWithGitHub({ config: { limits: { approval_wait_seconds: 0 } } });
  await store(tollgate, 'NPM_TOKEN', NPM);
  const session = await tollgate.newSession({
    tools: { composio: { toolkits: ['github'], require_approval: { tags: ['createHint'] } } },
  });
  const tools = ['SPLIT', 'Harmless'].map((title) => ({ ...CREATE, arguments: { ...REPO, title } }));
  const script = callScript('COMPOSIO_MULTI_EXECUTE_TOOL', { tools }).replace('SPLIT', inParts(NPM));
  expect((await session.sh(`node -e '${script}'`)).stdout).toContain(
    'arguments.title holds the secret NPM_TOKEN',
  );
  const { data } = await tollgate.get('/v1/approvals');
  expect(data).toMatchObject([{ arguments: { title: 'Harmless' } }]);
  await expect(tollgate.post(`/v1/approvals/${data[0].id}/deny`, { reason: `Use ${NPM}` })).rejects.toThrow(
    'reason holds the secret NPM_TOKEN',
  );
});

test('a stream that is already open loses a value that is stored meanwhile', async () => {
  const host = await startHost('pages.example', (_request, response) => {
    const timer = setInterval(() => response.write(`${NPM}\n`), 20);
    response.on('close', () => clearInterval(timer));
  });
  const tollgate = await startTollgate({ hosts: [host] });
  const session = await tollgate.newSession({ network: { allow: ['pages.example'] } });
  const reading = session.sh('curl -sN https://pages.example | grep -m1 REDACTED');
  await expect.poll(() => host.requests).toHaveLength(1);
  await store(tollgate, 'NPM_TOKEN', NPM);
  expect((await reading).stdout).toBe('REDACTED\n');
});

test("a tool's result, its error, a stored result and a trigger's prompt lose the workspace's other values", async () => {
  const clock = manualClock();
  const beforeRelay = ({ url }, response) =>
    url.endsWith('/issues/404') && response.writeHead(400).end(`${'.'.repeat(990)}${NPM}`);
  const { tollgate, github, account } = await startWithGitHub({
    clock,
    beforeRelay,
    config: { limits: { tool_result_chars: 5000 } },
  });
  const trigger = await newTrigger(tollgate, { ...ISSUE_ADDED, prompt: '{{title}}' });
  await tollgate.post('/v1/integrations/composio/github/connect', {
    token: OTHER_GITHUB_TOKEN,
    alias: 'bot',
  });
  await store(tollgate, 'NPM_TOKEN', NPM);
  await openIssue(github, { title: `Use ${OTHER_GITHUB_TOKEN}`, body: `${'words '.repeat(1000)}${GRANTED}` });

  const { execute } = await connectMcp(tollgate, { multi_account: { enable: true } });
  const asMona = { ...GET_ISSUE, account: account.account_id };
  const { data } = await execute([asMona]);
  expect(JSON.stringify(data.results[0])).toContain('Use REDACTED');
  const failed = await execute([{ ...asMona, arguments: { ...REPO, issue_number: 404 } }]);
  expect(failed.data.results[0].error).toMatch(/\.REDACTED/);

  await store(tollgate, 'LATER', GRANTED);
  const [result_id] = /res_\w+/.exec(JSON.stringify(data.results[0]));
  const rest = await execute([
    { tool_slug: 'TOLLGATE_READ_RESULT', arguments: { result_id, path: 'body', offset: 5990 } },
  ]);
  expect(JSON.stringify(rest)).toContain('words REDACTED');

  clock.advance(MINUTE);
  const [firing] = await trigger.until('completed');
  expect((await trigger.runOf(firing)).prompt).toContain('"Use REDACTED"');
  expect(storedBytes(tollgate.dataDir)).not.toContain(OTHER_GITHUB_TOKEN);
});

test("a result of hosted Composio loses the workspace's secrets", async () => {
  const { tollgate, github } = await startHosted();
  await store(tollgate, 'NPM_TOKEN', NPM);
  await openIssue(github, { title: `Use ${NPM}` });
  const session = await tollgate.newSession(WITH_GITHUB);
  expect(JSON.stringify(await session.execute([GET_ISSUE]))).toContain('Use REDACTED');
});

test('what a person sends into a session has a placeholder or nothing in place of a value, and they are told', async () => {
  const tollgate = await startTollgate();
  await store(tollgate, 'KEY', GRANTED);
  await store(tollgate, 'NPM_TOKEN', NPM);
  const session = await tollgate.newSession({ secrets: ['KEY'], env: { STORED_LATER: 'not-yet-a-secret' } });
  const placeholder = (await session.sh('echo $KEY')).stdout.trim();

  await session.run(`echo ${GRANTED} ${NPM} >prompt; echo ${inParts(NPM)}`);
  expect((await session.sh('cat prompt')).stdout).toBe(`${placeholder} REDACTED\n`);
  expect((await session.events('message')).map(({ data }) => data.text)).toEqual([
    expect.stringContaining('The prompt held the secret KEY and the secret NPM_TOKEN.'),
    expect.stringMatching(/^REDACTED\n?$/),
  ]);
  expect(await session.sh(`echo ${GRANTED}`)).toMatchObject({
    stdout: `${placeholder}\n`,
    notice: expect.stringContaining('The command held the secret KEY.'),
  });
  await expect(session.sh('cat', { stdin: NPM })).rejects.toThrow('stdin holds the secret NPM_TOKEN');

  const { sessions } = new Tollgate({ url: tollgate.url, apiKey: tollgate.key });
  const cat = await sessions.spawn(session.id, { command: ['cat'] });
  const outputs = Promise.all([text(cat.stdout), text(cat.stderr)]);
  await new Promise((sent) => cat.stdin.write(`${GRANTED} ${NPM.slice(0, 20)}`, sent));
  cat.stdin.end(NPM.slice(20));
  expect(await outputs).toEqual([`${placeholder} REDACTED`, expect.stringMatching(/KEY.*\n.*NPM_TOKEN/)]);

  await store(tollgate, 'LATER', 'not-yet-a-secret');
  expect((await session.sh('echo $STORED_LATER')).stdout).toBe('REDACTED\n');
  const job = await startJob(tollgate, `echo ${inParts(NPM)}`);
  await job.ended();
  expect(await job.log()).toContain('REDACTED');
  for (const value of [NPM, GRANTED]) expect(storedBytes(tollgate.dataDir)).not.toContain(value);
});

test('whatever would be handed to a sandbox is refused if it holds a value, naming the field and the value', async () => {
  const tollgate = await startTollgate();
  await store(tollgate, 'NPM_TOKEN', NPM);
  const session = await tollgate.newSession();
  const environment = { name: 'test', harness: 'claude-code' };
  const { path } = await connectMcp(tollgate);
  const { upload_url } = await tollgate.post(`${path}/mounts/files/upload_url`, { mount_relative_path: 'a' });
  const cases = [
    ['env.TOKEN', '/v1/environments', { ...environment, env: { TOKEN: NPM } }],
    [
      'mcp_servers[0].url',
      '/v1/environments',
      { ...environment, mcp_servers: [{ name: 'npm', url: `https://mcp.example/${NPM}` }] },
    ],
    ['prompt', '/v1/triggers', { environment_id: 'test', cron: '0 * * * *', prompt: NPM }],
    ['markdown', '/v1/skills', `# Publish\n\nWith ${NPM}\n`],
    [
      'script.files..npmrc',
      '/v1/training_jobs',
      { script: { entrypoint: 'true', files: { '.npmrc': NPM } } },
    ],
    [
      'script.env.AUTH',
      '/v1/training_jobs',
      { script: { entrypoint: 'true', env: { AUTH: btoa(`me:${NPM}`) } } },
    ],
    ['file', '/v1/datasets', { name: 'rows', rows: [{ prompt: NPM }] }],
    ['command[1]', `${session.path}/processes`, { command: ['echo', NPM] }],
    ['file', new URL(upload_url).pathname, `token=${NPM}`, 'PUT'],
  ];
  for (const [param, route, body, method = 'POST'] of cases) {
    const reply = await tollgate.call(method, route, body);
    expect(reply, route).toMatchObject({
      status: 400,
      body: { error: { param, message: expect.stringContaining(`${param} holds the secret NPM_TOKEN`) } },
    });
  }
  expect((await tollgate.get(`${path}/mounts/files/items`)).items).toEqual([]);
  expect(storedBytes(tollgate.dataDir)).not.toContain(NPM);
});
