import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { MODEL_KEY, say, startModel, use } from '../support/anthropic-model.ts';
import { newUser, sessionIdIn, storedBytes } from '../support/cli.ts';
import { GITHUB_TOKEN, REPO, startGitHub } from '../support/hosts.ts';
import { postgresProgram } from '../support/postgres.ts';
import claudeCode from '../support/programs/claude-code.ts';
import { startRegistry } from '../support/registry.ts';
import { exposed, install, NAMESPACE, serverLogs } from './installation.ts';
import { run } from './kubectl.ts';
import { podsOf } from './manifests.ts';

const PROJECT = {
  'src/cart.js': '/* TODO: Keep the cart on reload */\n/* TODO: Refuse a negative quantity */\n',
  'src/pay.js': '/* TODO: Retry a payment */\n',
};

const DUMP_EVERYTHING = `{ env; cat /proc/[0-9]*/environ /proc/[0-9]*/cmdline
  find /data /etc /home /run /tmp /workspace -type f -not -name dump -exec cat {} +; } > dump 2>/dev/null; true`;

test('Claude Code, in a pod that holds no credential, files an issue for every TODO, and goes on through the other replica', async () => {
  const [model, github] = await Promise.all([startModel(), startGitHub()]);
  const registry = await startRegistry(readFileSync(claudeCode().tarball));
  const variables = {
    npm_config_registry: await exposed(registry.npm_config_registry),
    npm_config_replace_registry_host: 'always',
  };
  const { service, replicas, dataDir, databaseUrl, secret } = await install({
    hosts: [model, github],
    variables,
  });
  const [first, second] = replicas;
  const user = newUser({ files: PROJECT, env: { TOLLGATE_API_KEY: service.key } });
  async function typed(server, args, input) {
    const result = await user.tollgate(args, { input, env: { TOLLGATE_URL: server.url } });
    expect(result.code, result.stdout + result.stderr).toBe(0);
    return result;
  }
  await typed(service, ['init']);
  await typed(service, ['secrets', 'set', 'ANTHROPIC_API_KEY'], MODEL_KEY);
  await typed(second, ['connect', 'github'], GITHUB_TOKEN);
  await typed(second, ['harness', 'install', 'claude-code']);

  let pods = [];
  model.willDo(
    () => [use('Bash', { command: 'grep -rho "TODO: [^*]*" src' })],
    (found) => {
      const tools = Array.from(found.matchAll(/TODO: (.*)/g), ([, title]) => ({
        tool_slug: 'GITHUB_CREATE_AN_ISSUE',
        arguments: { ...REPO, title: title.trim() },
      }));
      return [use('mcp__composio__COMPOSIO_MULTI_EXECUTE_TOOL', { tools })];
    },
    async () => {
      pods = await podsOf(NAMESPACE, 'sandbox');
      return [use('Bash', { command: DUMP_EVERYTHING })];
    },
    () => [say('I opened three issues.')],
    () => [say('You are welcome.')],
  );
  const job = await typed(first, ['run', '--yes', 'Open an issue for every TODO in this folder']);
  expect(job.stdout).toMatch(/I opened three issues\..*Tool calls +3 of 5000/s);
  expect((await github.issues()).map(({ title, user }) => `${user.login}: ${title}`).sort()).toEqual([
    'mona: Keep the cart on reload',
    'mona: Refuse a negative quantity',
    'mona: Retry a payment',
  ]);
  expect(pods.length).toBeGreaterThan(0);
  expect(pods.filter(({ spec }) => spec.automountServiceAccountToken !== false)).toEqual([]);

  const id = sessionIdIn(job);
  expect((await typed(second, ['run', '--session', id, 'Thanks'])).stdout).toContain('You are welcome.');
  expect(JSON.stringify(model.turns.at(-1).messages)).toContain('I opened three issues.');

  await typed(service, ['sessions', 'files', id]);
  const places = {
    sandbox: readFileSync(join(user.project, '.tollgate', id, 'dump'), 'latin1'),
    'pod specs': JSON.stringify(pods),
    transcript: JSON.stringify(await service.session(id).events()),
    'sent to the model': JSON.stringify(model.turns),
    logs: await serverLogs(),
    database: await run(postgresProgram('pg_dump'), [databaseUrl]),
    claim: storedBytes(dataDir).replace(service.key, 'once, in its own file'),
  };
  expect(places.sandbox).toContain('ANTHROPIC_API_KEY=');
  for (const [place, content] of Object.entries(places)) {
    const leaks = [MODEL_KEY, GITHUB_TOKEN, ...Object.values(secret)].filter((each) =>
      content.includes(each),
    );
    expect(leaks, place).toEqual([]);
  }
});
