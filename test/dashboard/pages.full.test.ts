import { once } from 'node:events';
import { createServer, request } from 'node:http';
import { join } from 'node:path';
import { text as readText } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { openSqlite } from '../../src/base/database/sqlite.ts';
import { callScript } from '../support/api.ts';
import { configWith } from '../support/compute.ts';
import { useDashboard } from '../support/dashboard.ts';
import { busyWorkspace, HOSTILE } from '../support/dashboard-workspace.ts';
import { GITHUB_TOKEN, REPO, startGitHub, startHost } from '../support/hosts.ts';
import { authorizeMcp } from '../support/mcp-client.ts';
import { CLIENT_SECRET, startWithStrictProvider } from '../support/oauth.ts';
import { addPerson } from '../support/people.ts';
import { startTollgate, startWithGitHub } from '../support/server.ts';

const openDashboard = useDashboard();

async function prompt(page, text) {
  await page.getByLabel('Prompt').fill(text);
  await page.keyboard.press('Enter');
}

test('every page is accessible in light and dark, and fits a phone', { timeout: 240_000 }, async () => {
  const { tollgate, session, pages } = await busyWorkspace();
  const { page, visit, faultsOf, press, see, shoot, submit } = await openDashboard(tollgate);
  await page.emulateMedia({ reducedMotion: 'reduce' });
  const faults = [];
  await authorizeMcp(tollgate, 'triage', {
    metadata: { client_name: HOSTILE, redirect_uris: [`http://${(await startHost()).address}/callback`] },
    async consent(url) {
      await page.goto(url);
      faults.push(...(await faultsOf('-consent')));
      await press('Allow');
      await page.waitForURL(/callback\?code/);
      return page.url();
    },
  });
  for (const [path, text] of Object.entries(pages)) {
    const name = path.replace(/_[a-z\d]{12,}$/i, '').replaceAll('/', '-');
    await visit(path, text);
    // Every card is alike, and hundreds of them take the check many seconds.
    if (path === '/integrations') await page.getByRole('searchbox').fill('mail');
    faults.push(...(await faultsOf(name)).map((fault) => `${path} ${fault}`));
  }
  expect(faults).toEqual([]);

  await visit('/clients', `${tollgate.url}/environments/triage/mcp`);
  await submit('Revoke');
  await see('No client is connected');

  await page.setViewportSize({ width: 1280, height: 860 });
  await visit(`/sessions/${session.id}`, 'Approve');
  await see('The gate refused POST paste.example/upload');
  await shoot('live-session');
  const call = page.locator('details', { hasText: 'Retry a payment' });
  await call.locator('summary').click();
  await expect
    .poll(() => call.innerText())
    .toMatch(/^GITHUB_CREATE_AN_ISSUE\b.*done.*Arguments.*Result.*"number": \d/s);

  await page.getByRole('link', { name: 'See each call' }).click();
  await page.getByLabel('Outcome').selectOption('succeeded');
  await page.getByLabel('Target').fill(`${REPO.owner}/${REPO.repo}`);
  await page.reload();
  const download = page.waitForEvent('download');
  await page.getByRole('button', { name: 'Export CSV' }).click();
  const rows = (await readText(await (await download).createReadStream())).trim().split('\n');
  expect(rows.slice(1)).toEqual(Array(2).fill(expect.stringMatching(`"succeeded".*"${session.id}"`)));
  await page.getByLabel('Outcome').selectOption('failed');
  await see('No call matches these filters');
});

test('lets no script write markup, and has an accessibility check that notices a fault', async () => {
  const { page, violations } = await openDashboard(await startTollgate());
  await page.evaluate('document.querySelector("main").append(document.createElement("input"))');
  expect(await violations(['label'])).toHaveLength(1);
  page.removeAllListeners('console');
  await expect(page.evaluate('document.body.innerHTML = "<b>"')).rejects.toThrow('TrustedHTML');
});

test('saves what is typed into the forms for secrets, webhooks, credit and event triggers', async () => {
  const receiver = await startHost();
  const { tollgate } = await startWithGitHub({ config: { outbound: { allow_private: [receiver.address] } } });
  await tollgate.post('/v1/environments', { name: 'shell', harness: 'command', command: ['sh'] });
  const { dialog, visit, see, submit } = await openDashboard(tollgate);
  const first = async (path) => (await tollgate.get(path)).data[0];

  await visit('/secrets', 'No secrets yet');
  await submit('Add secret', {
    Name: 'DOCS',
    Value: 'made-up',
    Hosts: 'https://a.example/v1, b.example',
    Header: 'x-key',
  });
  await see('b.example');
  expect((await first('/v1/secrets')).bindings).toEqual([
    { host: 'a.example', path: '/v1', header: 'x-key' },
    { host: 'b.example', header: 'x-key' },
  ]);
  await submit('Add secret', {
    Name: 'MAPS',
    Value: 'made-up',
    Hosts: 'c.example',
    'Sent in': 'query',
    Parameter: 'key',
  });
  await see('c.example (?key=)');
  const keys = { 'Access key id': 'AKIAMADEUP', 'Secret access key': 'made-up' };
  await submit('Add AWS credentials', { Name: 'AWS', ...keys, Hosts: 'd.example', Services: 's3' });
  await see('d.example (AWS signature, s3)');

  await visit('/webhooks', 'No webhooks yet');
  await submit('Add webhook', { URL: `http://${receiver.address}/`, Events: 'run.*, job.failed' });
  await dialog.getByText(/^whsec_/).waitFor();
  expect((await first('/v1/webhooks')).events).toEqual(['run.*', 'job.failed']);

  await visit('/billing', 'Nothing has been charged');
  await submit('Add credit', { Dollars: '12.5' });
  await see('$12.50');

  await visit('/triggers', 'No triggers yet');
  await submit('Create trigger', {
    Name: 'triage',
    'Fires on': 'GITHUB_ISSUE_ADDED_EVENT',
    ...REPO,
    Environment: 'shell',
    Prompt: 'true',
  });
  await see('It has not fired yet');
  expect(await first('/v1/triggers')).toMatchObject({ trigger_config: REPO, cron: null });
});

test('leads a newcomer from an empty workspace to a run whose call they approve', async () => {
  const github = await startGitHub();
  const tollgate = await startTollgate({ hosts: [github] });
  const { page, see, button, press, doubleClick, follow, submit, violations, shoot } =
    await openDashboard(tollgate);
  await see('Run your first agent');
  await submit('Add secret', { Value: 'made-up-model-key' });
  await see('Done');
  await shoot('first-run');
  expect(await violations()).toEqual([]);

  await follow('Connect GitHub');
  await submit('Connect with a token', { Token: GITHUB_TOKEN });
  await see('mona');

  await follow('Overview');
  await follow('Create environment');
  const toml =
    'name = "shop"\nharness = "command"\ncommand = ["sh"]\n[tools.composio]\ntoolkits = ["githb"]\nrequire_approval.tags = ["createHint"]';
  await page.getByLabel('environment.toml').fill(toml);
  await see('Did you mean');
  expect(await page.locator('.faulty').innerText()).toBe('toolkits = ["githb"]');
  await shoot('editor-error');
  await page.reload();
  await press('Line 5');
  await page.keyboard.insertText('toolkits = ["github"]');
  await page.getByText('with approval').click();
  await page
    .getByRole('listitem')
    .filter({ hasText: /^GITHUB_CREATE_AN_ISSUEapproval$/ })
    .waitFor();
  await press('Save');

  await submit('New session', { 'Cap on tool calls': '5' });
  await see('The agent is ready');
  const tools = [{ tool_slug: 'GITHUB_CREATE_AN_ISSUE', arguments: { ...REPO, title: `\u202e${HOSTILE}` } }];
  await prompt(
    page,
    `curl -s https://elsewhere.example/ >/dev/null; echo '${HOSTILE}'; node -e '${callScript('COMPOSIO_MULTI_EXECUTE_TOOL', { tools })}'`,
  );
  await see(`"title": "\\u{202e}${HOSTILE}"`);
  await doubleClick(button('Approve'), 200);
  await see('Run completed');
  expect((await github.issues()).map(({ title }) => title)).toEqual([tools[0].arguments.title]);
  expect([
    await page.getByText(HOSTILE, { exact: true }).count(),
    await page.locator('main img').count(),
  ]).toEqual([1, 0]);
  await expect.poll(() => page.getByRole('progressbar').getAttribute('value')).toBe('0.2');

  await press('Egress log');
  await page.getByRole('row', { name: /elsewhere.example.*refused/ }).waitFor();
  await shoot('egress');
  expect(await violations()).toEqual([]);
  await press('Pause');
  await press('Resume');
  await page.getByRole('button', { name: 'Pause' }).waitFor();
  await submit('End');
  await expect.poll(async () => (await tollgate.get('/v1/sessions')).data[0].status).toBe('ended');
});

test('sets up an OAuth app, connects through it, tries a tool, reconnects and disconnects', async () => {
  const { tollgate } = await startWithStrictProvider();
  const { page, dialog, visit, see, press, submit, violations, shoot } = await openDashboard(tollgate);
  await visit('/integrations/gmail', 'No account yet');
  await press('Set up OAuth app');
  await dialog.getByText(`${tollgate.url}/connect/gmail/callback`).waitFor();
  await shoot('dialog');
  expect(await violations()).toEqual([]);
  await page.keyboard.press('Escape');
  expect(await page.evaluate('document.activeElement.textContent')).toBe('Set up OAuth app');
  await submit('Set up OAuth app', { 'Client ID': 'tollgate', 'Client secret': CLIENT_SECRET });
  await see('Edit OAuth app');

  await submit('Connect with OAuth', { Alias: 'work' });
  await press('Continue to Gmail');
  await page.getByRole('row', { name: /work Calls act as this one active/ }).waitFor();
  expect(page.url()).toBe(`${tollgate.url}/#/integrations/gmail`);
  const { items } = await tollgate.get('/api/v3.1/connected_accounts');
  expect(items).toMatchObject([{ auth_config: { is_composio_managed: false } }]);

  await visit('/integrations/gmail/GMAIL_GET_PROFILE', 'Account');
  await press('Run');
  await page.getByRole('status').getByText('@example.com').waitFor();

  await visit('/integrations/gmail', 'work');
  await press('Reconnect');
  await press('Continue to Gmail');
  await submit('Disconnect');
  await see('The app has revoked its token');
});

test('imports a toolkit, and keeps a form as it was typed when it is refused', async () => {
  const app = await startHost(undefined, (_request, response) =>
    response.setHeader('content-type', 'application/json').end('{"ok":true}'),
  );
  const tollgate = await startTollgate({ config: { outbound: { allow_private: [app.address] } } });
  const { page, dialog, visit, see, press, follow } = await openDashboard(tollgate);
  const parameters = [{ name: 'limit', in: 'query', required: true, schema: { type: 'integer' } }];
  const description = {
    openapi: '3.0.0',
    info: { title: 'Pets', version: '1' },
    servers: [{ url: `http://${app.address}` }],
    paths: { '/pets': { get: { operationId: 'listPets', parameters, responses: {} } } },
  };
  await visit('/integrations', 'Slack');
  await press('Import toolkit');
  await press('File or archive');
  await dialog.getByLabel('Description').setInputFiles({
    name: 'pets.json',
    mimeType: 'application/json',
    buffer: Buffer.from(JSON.stringify(description)),
  });
  await dialog.getByLabel('Slug').fill('github');
  await press('Import');
  await dialog.getByRole('alert').getByText('github').waitFor();
  await dialog.getByLabel('Slug').fill('shelter');
  await press('Import');
  await dialog.getByRole('link', { name: 'Pets' }).click();
  await follow('SHELTER_LIST_PETS');
  await page.getByLabel('limit').fill('3');
  await press('Run');
  await see('"ok": true');
  expect(app.requests.map(({ url }) => url)).toEqual(['/pets?limit=3']);
});

test("follows a job's log, deploys its model, and fires a trigger", async () => {
  const tollgate = await startTollgate({ config: configWith() });
  await tollgate.post('/v1/environments', { name: 'shell', harness: 'command', command: ['sh'] });
  const { page, dialog, visit, see, press, submit, follow } = await openDashboard(tollgate);
  const log = page.getByRole('region', { name: 'Output' });
  await visit('/models', 'No datasets yet');
  await submit('Upload dataset', {
    Name: 'tickets',
    File: { name: 'a.jsonl', mimeType: 'text/plain', buffer: Buffer.from('{"a":1}\n') },
  });
  await page.getByRole('row', { name: /tickets/ }).waitFor();

  await follow('Training jobs');
  await submit('New job', {
    Script: String.raw`printf '10%%\r\033[32m99%%\033[0m\n'; sleep 600`,
    Dataset: 'tickets',
  });
  await expect.poll(async () => (await log.innerText()).trim()).toBe('99%');
  await submit('Stop');
  await see('cancelled');
  await follow('Training jobs');
  await submit('New job', { Script: 'echo Howdy >$VERI_OUTPUT_DIR/model.txt' });
  await submit('Deploy', { Name: 'bot', Engine: 'text' });
  await submit('Try it', { Message: 'Hello' });
  await dialog.getByText('Howdy').waitFor();

  await visit('/triggers', 'No triggers yet');
  await submit('Create trigger', {
    Name: 'yearly',
    Schedule: '0 0 1 1 *',
    Environment: 'shell',
    Prompt: 'true',
  });
  await submit('Edit', { Environment: 'shell', Prompt: 'echo fired' });
  await press('Run now');
  await follow(/^ses_/);
  await page.getByText('fired', { exact: true }).waitFor();
});

test('shows a member only what a member may do, until the key is revoked', async () => {
  const tollgate = await startTollgate();
  const { id: environment } = await tollgate.post('/v1/environments', {
    name: 'shell',
    harness: 'command',
    command: ['sh'],
  });
  const admin = await openDashboard(tollgate);
  await admin.visit('/keys', 'Workspaces');
  await admin.submit('Create key', { Name: 'ada', Kind: 'member' });
  const key = await admin.dialog.locator('code').innerText();
  await admin.press('Done');

  const { page, visit, see, submit } = await openDashboard(tollgate.as(key));
  const refused = [];
  page.on('response', (response) => response.status() === 403 && refused.push(response.url()));
  await page.reload();
  await see('An admin does this');
  expect(await page.getByRole('navigation').getByRole('link').allInnerTexts()).toEqual([
    'Overview',
    'Sessions',
    'Approvals',
    'Environments',
  ]);
  await visit(`/environments/${environment}`, 'harness = "command"');
  expect(await page.getByRole('main').getByRole('button').allInnerTexts()).toEqual(['New session']);
  await visit('/secrets', 'cannot open this page');
  expect(refused).toEqual([]);

  await admin.press('Revoke', admin.page.getByRole('row', { name: /ada/ }));
  await admin.press('Revoke', admin.dialog);
  await page.waitForURL(`${tollgate.url}/sign-in`);

  await admin.visit('/people', 'Nobody has been added');
  await admin.submit('Add person', { Email: 'grace.hopper@example.com', Name: 'Grace', Role: 'admin' });
  await page.goto(await admin.dialog.locator('code').innerText());
  await admin.press('Done');
  await page.getByRole('button', { name: 'Accept and sign in' }).click();
  await see('admin of default');
  await visit('/keys', 'Create key');
  await submit('Create key', { Name: 'deploys' });
  await see('Copy the key now');
  await tollgate.patch('/v1/people/grace.hopper@example.com', { role: 'member' });
  await see('member of default');
  await visit('/', `tollgate login ${tollgate.url}`);
  await admin.press('Remove');
  await admin.inspect('remove-person');
  await admin.press('Remove', admin.dialog);
  await admin.see('made keys that still work: deploys');
});

test('offers a person only what they may do, on every page, and lets them share a session', async () => {
  const { tollgate } = await startWithGitHub({ config: { limits: { approval_wait_seconds: 0 } } });
  const composio = { toolkits: ['github'], require_approval: { tags: ['readOnlyHint'] } };
  await tollgate.post('/v1/environments', {
    name: 'shell',
    harness: 'command',
    command: ['sh'],
    tools: { composio },
  });
  const paths = { '/a': { get: { operationId: 'a', responses: {} } } };
  await tollgate.post('/v1/toolkits/upload', {
    openapi: '3.0.0',
    info: { title: 'Own' },
    servers: [{ url: 'https://own.example.com' }],
    paths,
  });
  const [ada, bob] = [await addPerson(tollgate, 'ada'), await addPerson(tollgate, 'bob')];
  const [own, other] = await Promise.all(
    [ada, bob].map(async (api) =>
      api.session((await api.post('/v1/sessions', { environment_id: 'shell' })).id),
    ),
  );
  await other.run('echo hello');
  await other.execute([{ tool_slug: 'GITHUB_GET_THE_AUTHENTICATED_USER', arguments: {} }]);
  await bob.put(`${other.path}/shares/everyone`);

  const { page, visit, see, submit, press, shoot, inspect } = await openDashboard(ada);
  const refused = [];
  page.on('response', (response) => response.status() === 403 && refused.push(response.url()));
  const buttons = () => page.getByRole('main').getByRole('button').allInnerTexts();
  for (const link of await page.getByRole('navigation').getByRole('link').all()) {
    await visit((await link.getAttribute('href')).replace(/^\/?#/, ''), /./);
    await shoot(`member-${await link.innerText()}`);
    expect(await buttons()).not.toContain('Import');
  }
  for (const [path, text] of [
    ['own', 'OWN_A'],
    ['github', 'Accounts'],
    ['own/OWN_A', 'Schema'],
  ]) {
    await visit(`/integrations/${path}`, text);
    await shoot(`member-${path.replace('/', '-')}`);
    expect((await buttons()).filter((name) => /Run|Try|Import|Delete|OAuth/.test(name))).toEqual([]);
  }

  await visit(`/sessions/${other.id}`, 'It waits for someone who can work');
  await shoot('member-viewer');
  expect([await buttons(), await page.getByLabel('Prompt').count()]).toEqual([
    ['Transcript', 'Changes', 'Egress log'],
    0,
  ]);
  await visit(`/sessions/${own.id}`, 'shared with no member');
  await submit('Share', { With: bob.email, 'They can': 'Work in it' });
  await see('can work');
  await tollgate.session(own.id).act('pause');
  await see('An admin has stopped this session');
  await inspect('shared-session');
  expect(await buttons()).not.toContain('Resume');
  await press('Take back');
  await see('shared with no member');
  expect(refused).toEqual([]);
});

test('draws only the visible part of a 10,000-event transcript, and follows its end', async () => {
  const tollgate = await startTollgate();
  const session = await tollgate.newSession();
  const { last_event_seq } = await session.get();
  const events = Array.from({ length: 10_000 }, (_, at) => ({
    ...{ session_id: session.id, seq: last_event_seq + at + 1, type: 'message', created_at: Date.now() },
    data: JSON.stringify({ role: 'assistant', text: `Step ${at + 1}.${'\nmore'.repeat(at % 4)}` }),
  }));
  await using db = openSqlite(join(tollgate.dataDir, 'tollgate.db'));
  for (let at = 0; at < events.length; at += 1000)
    await db
      .insertInto('events')
      .values(events.slice(at, at + 1000))
      .execute();
  await db
    .updateTable('sessions')
    .set({ last_seq: last_event_seq + events.length })
    .execute();

  const { page, visit, see, press } = await openDashboard(tollgate);
  await visit(`/sessions/${session.id}`, 'Step 10000.');
  expect(await page.locator('*').count()).toBeLessThan(400);
  await page.getByRole('region', { name: 'Transcript' }).press('Home');
  await see('Step 1.');
  await session.run('echo the newest');
  expect([await page.getByText('Step 1.').count(), await page.getByText('the newest').count()]).toEqual([
    1, 0,
  ]);
  await press('Jump to latest');
  await see('Run completed');
  await press('Egress log');
  await press('Transcript');
  await see('Run completed');
  expect(await page.locator('*').count()).toBeLessThan(400);
});

test('works under a path of a reverse proxy, says when the server is gone, and signs out', async () => {
  let target = '';
  const proxy = createServer((message, response) => {
    const { method, url, headers } = message;
    if (!target || !url.startsWith('/gate/')) return response.writeHead(502).end();
    const onward = request(target + url.slice('/gate'.length), { method, headers }, (reply) =>
      reply.pipe(response.writeHead(reply.statusCode, reply.headers)),
    );
    message.pipe(onward).on('error', () => response.destroy());
  }).listen(0, '127.0.0.1');
  await once(proxy, 'listening');
  onTestFinished(() => proxy.close().closeAllConnections());
  const origin = `http://127.0.0.1:${proxy.address().port}`;
  const tollgate = await startTollgate({ config: { public_url: `${origin}/gate` } });
  target = tollgate.url;

  const { page, see, press, follow } = await openDashboard(tollgate, origin);
  await see('Run your first agent');
  target = '';
  await follow('Webhooks');
  await see('Check the server and any proxy in front of it');
  target = tollgate.url;
  await press('Try again');
  await see('No webhooks yet');
  await press('Sign out');
  await page.getByLabel('API key', { exact: true }).waitFor();
  await page.goto(`${origin}/gate/`);
  expect(page.url()).toBe(`${origin}/gate/sign-in`);
});

test('adds credit once though its reply is lost, corrects it, and revokes a key with what it issued', async () => {
  const tollgate = await startTollgate();
  const leaked = await tollgate.post('/v1/api_keys', { name: 'leaked', kind: 'admin' });
  await tollgate.as(leaked.key).post('/v1/api_keys', { name: 'planted', kind: 'admin' });
  const { page, dialog, visit, submit, see, press } = await openDashboard(tollgate);
  const balance = async () => (await tollgate.get('/v1/billing/balance')).balance_usd;

  await visit('/billing', 'Balance');
  const loseReply = async (route) => route.fulfill({ response: await route.fetch(), body: 'lost' });
  await page.route('**/credits', loseReply, { times: 1 });
  await submit('Add credit', { Dollars: '200' });
  await dialog.getByRole('alert').waitFor();
  await page.reload();
  await submit('Add credit', { Dollars: '200' });
  await dialog.waitFor({ state: 'hidden' });
  expect(await balance()).toBe(200);
  await submit('Correct', { 'Dollars that it should have been': '20' });
  await expect.poll(balance).toBe(20);

  await visit('/keys', 'planted');
  await press('Revoke', page.getByRole('row', { name: /^leaked/ }));
  await see('The keys that it issued');
  await dialog.getByRole('combobox').selectOption('Revoke them too');
  await dialog.locator('[type=submit]').click();
  await expect.poll(async () => (await tollgate.get('/v1/api_keys')).data).toHaveLength(1);
});
