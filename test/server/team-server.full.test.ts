import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { parse } from 'smol-toml';
import { expect, onTestFinished, test } from 'vitest';
import { CHECKOUT, codeBlocks, newUser, processesWith } from '../support/cli.ts';
import { GITHUB_TOKEN } from '../support/hosts.ts';
import { caddy, systemdAnalyze } from '../support/programs/debian.ts';
import { atTerminal } from '../support/pty.ts';
import { scratchFolder } from '../support/scratch.ts';
import { startWithGitHub } from '../support/server.ts';
import { certificateFor } from '../support/test-ca.ts';
import { newVisitor } from '../support/visitor.ts';

const fromRecipe = (language) => codeBlocks('docs/team-server.md', language)[0];

async function freePort() {
  const server = createServer();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

/** The recipe, on loopback and with a test certificate. */
async function startBehindCaddy() {
  const host = `localhost:${await freePort()}`;
  const here = (text) => text.replace('tollgate.example.com', host);
  const { tollgate } = await startWithGitHub({ config: parse(here(fromRecipe('toml'))) });
  const site = here(fromRecipe('caddyfile'))
    .replace('127.0.0.1:4700', new URL(tollgate.url).host)
    .replace('{', '{\nbind 127.0.0.1\ntls cert key');
  const Caddyfile = `{\nadmin off\nauto_https off\n}\n${site}`;
  const folder = scratchFolder({ ...(await certificateFor('localhost')), Caddyfile });
  const proxy = spawn(caddy(), ['run'], { cwd: folder, env: { HOME: folder }, stdio: 'ignore' });
  const closed = once(proxy, 'close');
  onTestFinished(async () => {
    proxy.kill('SIGKILL');
    await closed;
  });
  const url = `https://${host}`;
  await expect.poll(async () => (await fetch(`${url}/healthz`)).status).toBe(200);
  return { tollgate, url };
}

test("a member's run and shell are live through the proxy, and a closed terminal is noticed", async () => {
  const { tollgate, url } = await startBehindCaddy();
  await tollgate.post('/v1/environments', { name: 'team', harness: 'command', command: ['sh'] });
  const { key } = await tollgate.post('/v1/api_keys', { name: 'ada', kind: 'member' });
  const ada = newUser({
    files: { 'a.txt': 'uploaded\n' },
    env: { TOLLGATE_URL: url, TOLLGATE_API_KEY: key },
  });

  const run = ada.start(['run', '-e', 'team', 'cat a.txt; until [ -e go ]; do sleep 0.1; done']);
  await run.untilPrinted('uploaded');
  const session = tollgate.session((await tollgate.get('/v1/sessions')).data[0].id);
  const terminal = await atTerminal(ada, `shell -s ${session.id}`);
  await terminal.until('agent@sandbox');
  const marker = `${1000 + Math.random()}`;
  terminal.type(`touch go; sleep ${marker}\r`);
  expect((await run.done).code).toBe(0);

  await expect.poll(() => processesWith(marker)).toHaveLength(1);
  terminal.child.kill('SIGKILL');
  await expect.poll(() => processesWith(marker)).toEqual([]);
});

test('a sign-in and a Connect Link use the public address, with secure cookies', async () => {
  const { tollgate, url } = await startBehindCaddy();
  const visitor = newVisitor();
  const link = (await tollgate.post('/v1/sign_in_links')).url;
  const signedIn = await visitor.post(await visitor.open(link));
  expect([link, signedIn.location].map((each) => new URL(each).origin)).toEqual([url, url]);
  expect(signedIn.headers.getSetCookie()).toEqual([expect.stringMatching(/^__Host-.*HttpOnly; Secure/)]);

  const { redirect_url, account_id } = await tollgate.post('/v1/integrations/composio/github/connect');
  expect(new URL(redirect_url).origin).toBe(url);
  await visitor.submit(await visitor.open(redirect_url), { 'field.token': GITHUB_TOKEN });
  expect((await tollgate.get(`/api/v3/connected_accounts/${account_id}`)).status).toBe('ACTIVE');
});

test('systemd accepts the unit, which delegates its cgroup and has no setting that the page warns of', () => {
  const unit = fromRecipe('ini');
  const folder = scratchFolder({ 'tollgate.service': unit.replace('/usr/local/bin', CHECKOUT) });
  const verify = ['verify', '--recursive-errors=no', join(folder, 'tollgate.service')];
  expect(spawnSync(systemdAnalyze(), verify, { encoding: 'utf8' })).toMatchObject({ status: 0, stderr: '' });
  expect(unit).toMatch(/^Delegate=yes$/m);
  expect(unit).not.toMatch(/^(Restrict|SystemCall|Protect(Control|Kernel|Hostname)|ProcSubset|MemoryDeny)/m);
});
