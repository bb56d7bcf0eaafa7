import { execFile } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { MODEL_KEY, say, startModel, use } from '../support/anthropic-model.ts';
import { GITHUB_TOKEN, REPO, startGitHub, startHost } from '../support/hosts.ts';
import { allowIn, visitorOf } from '../support/mcp-client.ts';
import { addPerson } from '../support/people.ts';
import claudeCode from '../support/programs/claude-code.ts';
import { scratchFolder } from '../support/scratch.ts';
import { manualClock, startTollgate, WITH_GITHUB } from '../support/server.ts';

/** The id that Claude Code sends. Its document lists loopback addresses with no port. */
const DOCUMENT = {
  client_id: 'https://claude.ai/oauth/claude-code-client-metadata',
  client_name: 'Claude Code',
  redirect_uris: ['http://localhost/callback', 'http://127.0.0.1/callback'],
  token_endpoint_auth_method: 'none',
};

test('the real Claude Code, outside a sandbox, signs in, refreshes its token, opens an issue and signs out', async () => {
  const [github, model, site, deadEnd] = await Promise.all([
    startGitHub(),
    startModel(null),
    startHost('claude.ai', (_request, response) => response.end(JSON.stringify(DOCUMENT))),
    startHost(null, (_request, response) => response.writeHead(403).end()),
  ]);
  const clock = manualClock();
  const tollgate = await startTollgate({ hosts: [github, site], clock });
  await tollgate.post('/v1/integrations/composio/github/connect', { token: GITHUB_TOKEN });
  await tollgate.post('/v1/environments', { name: 'work', harness: 'claude-code', ...WITH_GITHUB });
  const ada = await addPerson(tollgate, 'ada');

  const home = scratchFolder();
  const opened = join(home, 'opened');
  writeFileSync(opened, '');
  writeFileSync(join(home, 'browser'), `#!/bin/sh\necho "$1" >${opened}\n`, { mode: 0o755 });
  const env = {
    CLAUDE: join(claudeCode().programs, 'claude'),
    HOME: home,
    PATH: '/usr/bin:/bin',
    BROWSER: join(home, 'browser'),
    ANTHROPIC_BASE_URL: `http://${model.address}`,
    ANTHROPIC_API_KEY: MODEL_KEY,
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    ENABLE_TOOL_SEARCH: 'false',
    // Whatever else it tries to reach stays on this machine.
    HTTPS_PROXY: `http://${deadEnd.address}`,
    NO_PROXY: '127.0.0.1,localhost',
  };
  function run(program, ...args) {
    const running = promisify(execFile)(program, args, { cwd: home, env });
    onTestFinished(() => running.child.kill('SIGKILL'));
    return running;
  }
  const claude = (args) => run('sh', '-c', `exec "$CLAUDE" ${args} </dev/null`);

  await claude(`mcp add --transport http tollgate ${tollgate.url}/environments/work/mcp`);
  // It signs in only at a terminal, which `script` makes.
  const login = run(
    'script',
    '--quiet',
    '--return',
    '--command',
    '"$CLAUDE" mcp login tollgate',
    '/dev/null',
  );
  await Promise.race([login, expect.poll(() => readFileSync(opened, 'utf8')).toMatch(/\n$/)]);
  await fetch(await allowIn(await visitorOf(ada), readFileSync(opened, 'utf8').trim()));
  await login;
  expect((await ada.get('/v1/mcp_clients')).data).toMatchObject([
    { name: 'Claude Code', published_by: 'claude.ai' },
  ]);

  clock.advance(60 * 60_000);
  const tool = 'mcp__tollgate__COMPOSIO_MULTI_EXECUTE_TOOL';
  const tools = [{ tool_slug: 'GITHUB_CREATE_AN_ISSUE', arguments: { ...REPO, title: 'From Claude Code' } }];
  model.willDo(
    () => [use(tool, { tools })],
    (result) => [say(result)],
  );
  expect((await claude(`-p 'Open an issue' --allowedTools ${tool}`)).stdout).toContain('"successful":true');
  expect(await github.issues()).toMatchObject([{ title: 'From Claude Code' }]);

  await claude('mcp logout tollgate');
  expect((await ada.get('/v1/mcp_clients')).data).toEqual([]);
});
