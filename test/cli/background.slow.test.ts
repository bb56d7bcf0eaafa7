import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { newUser, sessionIdIn } from '../support/cli.ts';

const ENVIRONMENT = 'name = "dev"\nharness = "command"\ncommand = ["bash"]\nkeep_alive_minutes = 1\n';
const DEV_SERVER = `sleep 1; read < <(node -e 'http.createServer((q, r) => r.end("hello " + q.url)).listen(3000, "::1", console.log.bind(0, ""))'); echo serving`;

test('with no server running, a detached run and its dev server outlive the command', async () => {
  const user = newUser({ files: { 'environment.toml': ENVIRONMENT } });
  const detached = await user.tollgate(['run', '--detach', DEV_SERVER]);
  const id = sessionIdIn(detached);
  const stop = () => user.tollgate(['sessions', 'stop', id]);
  const servers = () => readdirSync(join(user.dataDir, 'run'));
  onTestFinished(async () => void (servers().length > 0 && (await stop())));
  expect(detached).toMatchObject({
    code: 0,
    stdout: expect.stringContaining(`sessions events ${id} --follow`),
  });
  const following = user.start(['sessions', 'events', id, '--follow']);
  const forward = user.start(['sessions', 'forward', id, '3000', '--local-port', '0']);
  await following.untilPrinted('Run completed.');
  await forward.untilPrinted('http://');

  // The dashboard's cookies belong to 127.0.0.1 or localhost, whatever the port.
  const [url] = /http:\/\/127\.0\.0\.2:\d+/.exec(forward.output.stdout);
  expect(await (await fetch(`${url}/page`)).text()).toBe('hello /page');

  await stop();
  await forward.untilPrinted('A person stopped the sandbox.');
  for (const { child } of [following, forward]) child.kill('SIGINT');
  expect((await forward.done).code).toBe(0);
  await expect.poll(servers).toEqual([]);
});

test('Ctrl-C in the setup of a new session leaves nothing half made, also with no server', async () => {
  const toml = 'name = "a"\nharness = "command"\ncommand = ["sh"]\nsetup = ["touch half; ls; sleep 60"]';
  const user = newUser({ files: { 'environment.toml': toml } });
  const { child, output, done } = user.start(['exec', '--', 'true']);
  await expect.poll(() => output.stderr).toMatch(/^half$/m);
  child.kill('SIGINT');
  expect((await done).stderr).not.toContain('Its files are kept');
  expect(readdirSync(join(user.dataDir, 'volumes')).filter((name) => name.startsWith('ses_'))).toEqual([]);
});
