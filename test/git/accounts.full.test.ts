import { createHash, createHmac } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { MINUTE } from '../../src/base/clock.ts';
import { json, startForge } from '../support/forge.ts';
import { GITHUB_TOKEN, REPO, startHost } from '../support/hosts.ts';
import { connectByOAuth, tokens } from '../support/oauth.ts';
import { gh, gitLfs } from '../support/programs/debian.ts';
import { git } from '../support/projects.ts';
import { manualClock, startTollgate } from '../support/server.ts';
import { issueNumbered, newTrigger } from '../support/triggers.ts';

const MODEL = 'weights\n';
const OID = createHash('sha256').update(MODEL).digest('hex');
const LFS_TOKEN = 'RemoteAuth a-token-that-can-push';

test("a pull request's trigger checks it out with the GitHub account, which gh may only read with", async () => {
  gitLfs();
  const store = await startHost('store.example', ({ url, headers }, response) => {
    if (url === '/signed') return response.end(headers.authorization ? 'A token came along.' : MODEL);
    response.writeHead(404).end();
  });
  const lfs = await startHost('lfs.github.com', ({ headers }, response) =>
    response
      .writeHead(headers.authorization === LFS_TOKEN ? 302 : 401, {
        location: 'https://store.example/signed',
      })
      .end(),
  );
  const forge = await startForge('github.com', 'mona/shop', { 'a.txt': 'one\n' }, ({ headers }, response) => {
    if (headers.authorization !== `Basic ${btoa(`x-access-token:${GITHUB_TOKEN}`)}`)
      return json(response, 401, {});
    const download = { href: 'https://lfs.github.com/object', header: { Authorization: LFS_TOKEN } };
    json(
      response,
      200,
      { objects: [{ oid: OID, size: MODEL.length, actions: { download } }] },
      'application/vnd.git-lfs+json',
    );
  });
  forge.token = GITHUB_TOKEN;
  writeFileSync(join(forge.work, '.gitattributes'), '*.bin filter=lfs\n');
  writeFileSync(
    join(forge.work, 'model.bin'),
    `version https://git-lfs.github.com/spec/v1\noid sha256:${OID}\nsize ${MODEL.length}\n`,
  );
  git(forge.work, 'add', '.');
  git(forge.work, 'commit', '-m', 'Add a model');
  git(forge.work, 'push', '--no-verify', forge.bare, 'HEAD:refs/pull/7/head');

  const pulls = [];
  const api = await startHost('api.github.com', ({ method, url, headers, body }, response) => {
    if (!headers.authorization?.endsWith(` ${GITHUB_TOKEN}`) || !headers['user-agent'])
      return json(response, 401, {});
    if (url === '/user') return json(response, 200, { login: 'mona', id: 1 });
    if (url === '/graphql')
      return json(response, 200, { data: { repository: { pullRequests: { nodes: pulls } } } });
    if (!url.startsWith('/repos/mona/shop/pulls')) return json(response, 404, {});
    if (method === 'GET') return json(response, 200, pulls);
    const { head, base, ...rest } = JSON.parse(body);
    const side = (ref) => ({ ref, repo: { id: 1 } });
    pulls.push({
      ...rest,
      number: 8,
      html_url: 'https://github.com/mona/shop/pull/8',
      head: side(head),
      base: side(base),
    });
    json(response, 201, pulls[0]);
  });
  const tollgate = await startTollgate({ hosts: [forge, api, lfs, store] });
  const { account_id } = await tollgate.post('/v1/integrations/composio/github/connect', {
    token: GITHUB_TOKEN,
  });
  const repositories = [{ url: 'https://github.com/mona/shop.git' }];
  const trigger = await newTrigger(
    tollgate,
    {
      name: 'review',
      trigger_slug: 'GITHUB_PULL_REQUEST_EVENT',
      trigger_config: REPO,
      keep_session_minutes: 5,
    },
    { repositories, command: ['sh', '-c', 'git branch --show-current; cat model.bin'] },
  );
  const inbound = await tollgate.post('/v1/inbound_webhooks', { account_id });
  const pull_request = issueNumbered(7, {
    html_url: 'https://github.com/Mona/Shop/pull/7',
    ...{
      updated_at: '2030-01-01T00:00:00Z',
      closed_at: null,
      merged_at: null,
      head: { sha: 'a'.repeat(40) },
    },
  });
  const event = JSON.stringify({ action: 'opened', pull_request, repository: { full_name: 'mona/shop' } });
  await tollgate.as().post(new URL(inbound.url).pathname, event, {
    'x-github-event': 'pull_request',
    'x-hub-signature-256': `sha256=${createHmac('sha256', inbound.secret).update(event).digest('hex')}`,
  });
  const [firing] = await trigger.until('completed');
  expect((await trigger.runOf(firing)).output.trim()).toBe('pr-7\nweights');

  const session = tollgate.session(firing.session_id);
  const { stdout, stderr } = await session.sh(`
    echo two >a.txt; git commit -qam 'Count on'; git log -1 --format=%an
    ${gh()} api 'repos/{owner}/{repo}/pulls'; echo
    curl -s -u "x-access-token:$GH_TOKEN" -d {} https://github.com/mona/shop.git/info/lfs/objects/batch
    gh api -X PUT repos/mona/shop/pulls/7/merge >&2; gh api repos/mona/secrets/issues >&2; gh pr list`);
  expect(stdout).toMatch(/^review \(Tollgate trigger\)\n\[\]\n\{"objects".*\/info\/lfs\/tollgate\//);
  expect(stdout).not.toMatch(/RemoteAuth|lfs\.github\.com/);
  const refusals = await session.events('egress.refused');
  expect(refusals.map(({ data }) => `${data.method} ${data.path}`)).toEqual([
    'PUT /repos/mona/shop/pulls/7/merge',
    'GET /repos/mona/secrets/issues',
    'POST /graphql',
  ]);
  expect(stderr).toMatch(/^HTTP 403: .*graphql.*It is for git at github\.com\/mona\/shop/m);

  expect(await tollgate.post(`${session.path}/pull_request`, { draft: true })).toMatchObject({
    number: 8,
    is_new: true,
  });
  expect(await tollgate.post(`${session.path}/pull_request`, {})).toMatchObject({ number: 8, is_new: false });
  expect(pulls).toMatchObject([
    { draft: true, head: { ref: `tollgate/${session.id}` }, base: { ref: 'trunk' } },
  ]);
  const { dependents } = await tollgate.get(`/v1/integrations/composio/${account_id}/dependents`);
  expect(dependents).toContainEqual({ object: 'session', id: session.id, name: 'echo' });

  // A granted secret gives gh all that its bindings allow.
  await tollgate.post('/v1/secrets', { name: 'GITHUB_TOKEN', value: GITHUB_TOKEN });
  const granted = await tollgate.newSession({ secrets: ['GITHUB_TOKEN'] });
  const all = await granted.sh(
    'git clone -q ssh://git@github.com/mona/shop.git .; cat a.txt; gh pr list --json number --jq .[].number',
  );
  expect(all.stdout, all.stderr).toBe('one\n8\n');
});

test('a GitLab account is refreshed, kept to its own host and to the pins, and opens a merge request', async () => {
  const requests = [];
  let generation = 0;
  const forge = await startForge(
    'code.example',
    'acme/web/shop',
    { 'a.txt': 'one\n' },
    (request, response) => {
      const { pathname, searchParams: asked } = new URL(request.url, 'https://code.example');
      if (pathname === '/oauth/token') {
        forge.token = tokens(++generation).access_token;
        return json(response, 200, tokens(generation));
      }
      if (request.headers.authorization !== `Bearer ${forge.token}`) return json(response, 401, {});
      if (pathname === '/api/v4/user') return json(response, 200, { username: 'mona' });
      if (!pathname.startsWith('/api/v4/projects/acme%2Fweb%2Fshop/merge_requests'))
        return json(response, 404, {});
      if (request.method !== 'GET') requests.push({ method: request.method, ...JSON.parse(request.body) });
      const own = {
        iid: 3,
        web_url: 'https://code.example/3',
        source_branch: 'fix',
        source_project_id: 1,
        target_project_id: 1,
      };
      // A fork has a branch of the same name.
      const open = [{ ...own, iid: 2, source_project_id: 9 }, ...(requests.length > 0 ? [own] : [])];
      json(response, 200, request.method !== 'GET' ? own : asked.get('page') === '1' ? open : []);
    },
  );
  const signIn = await startHost(undefined, ({ url }, response) => {
    const asked = new URL(url, 'http://provider').searchParams;
    response
      .writeHead(302, { location: `${asked.get('redirect_uri')}?code=the-code&state=${asked.get('state')}` })
      .end();
  });
  const elsewhere = await startHost('gitlab.example', (_request, response) =>
    response.writeHead(401, { 'www-authenticate': 'Basic' }).end(),
  );
  const clock = manualClock();
  const gitlab = {
    client_id: 'tollgate',
    host: 'code.example',
    authorize_url: `http://${signIn.address}/auth`,
  };
  const tollgate = await startTollgate({
    hosts: [forge, elsewhere],
    clock,
    config: { toolkits: { gitlab } },
  });
  const account = await connectByOAuth(tollgate, 'gitlab');
  expect(account.status).toMatch(/active/i);

  const url = 'https://code.example/acme/web/shop.git';
  const session = await tollgate.newSession({ repositories: [{ url }] });
  await session.sh('git checkout -qb fix');
  clock.advance(60 * MINUTE);
  // Other work does not wait for a refresh.
  await session.curl('https://gitlab.example/');
  expect(generation).toBe(1);
  expect(await session.sh('echo two >a.txt; git commit -qam Fix; git push -q')).toMatchObject({
    exit_code: 0,
  });
  expect(generation).toBe(2);
  await tollgate.post(`${session.path}/pull_request`, { draft: true });
  await tollgate.post(`${session.path}/pull_request`, { body: 'Done.\n/merge' });
  expect(requests).toMatchObject([
    { method: 'POST', title: 'Draft: Fix', source_branch: 'fix', target_branch: 'trunk' },
    { method: 'PUT', description: 'Done.\n\\/merge' },
  ]);

  async function failureOf(environment) {
    const { path } = await tollgate.newSession(environment);
    return (await tollgate.call('POST', `${path}/prepare`)).body.error.message;
  }
  expect(await failureOf({ repositories: [{ url: 'https://gitlab.example/acme/shop' }] })).toContain(
    'tollgate connect gitlab',
  );
  expect(elsewhere.requests.map(({ headers }) => headers.authorization)).toEqual([undefined]);
  expect(await failureOf({ repositories: [{ url, account: false }] })).toContain('name a stored one');

  const pinned = await tollgate.post('/v1/integrations/composio/gitlab/connect', {
    credentials: { token: forge.token, host: 'code.example' },
    alias: 'bot',
  });
  const { grants } = await tollgate.post(
    '/v1/environments/preview',
    `name = "a"\nharness = "codex"\ntools.composio.connected_accounts.gitlab = "${pinned.account_id}"\n[[repositories]]\nurl = "${url}"`,
  );
  expect(grants.repositories).toEqual([
    {
      name: 'code.example/acme/web/shop',
      access: expect.stringMatching(/^with the GitLab account bot; .*never by force/),
    },
  ]);
  const tools = { composio: { connected_accounts: { gitlab: 'bot' } } };
  expect(await failureOf({ tools, repositories: [{ url, account: account.account_id }] })).toContain(
    'Choose from: bot',
  );
});
