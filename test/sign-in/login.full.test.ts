import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openPage } from '../support/browser.ts';
import { newUser } from '../support/cli.ts';
import { startHost } from '../support/hosts.ts';
import { signInOnPage, startWithIdentityProvider } from '../support/identity-provider.ts';
import { scratchFolder, writeFiles } from '../support/scratch.ts';

const TOML = `name = "project"
harness = "command"
command = ["sh", "-c", "find . -type f -not -name copied.txt -not -path './.git/*' | sort > copied.txt"]
`;

/** Someone whose machine has git and nothing else, and says that it is a Mac. Their login lies inside the project. */
function userOfAMac() {
  const programs = scratchFolder({
    'mac.cjs': "Object.defineProperty(process, 'platform', { value: 'darwin' });",
  });
  symlinkSync(execFileSync('which', ['git'], { encoding: 'utf8' }).trim(), join(programs, 'git'));
  const env = { PATH: programs, NODE_OPTIONS: `--require ${programs}/mac.cjs` };
  const user = newUser({ files: { 'environment.toml': TOML }, env });
  user.env.XDG_STATE_HOME = join(user.project, 'state');
  return user;
}

test('a member signs in through the provider, logs a command line in, and works from a machine with no sandbox', async () => {
  const { tollgate } = await startWithIdentityProvider();
  const user = userOfAMac();
  const login = user.start(['login', `${tollgate.url}/#/sessions`]);
  const { page, problems } = await openPage();
  await page.goto(`${tollgate.url}/#/sessions`);
  await signInOnPage(page, 'ada');
  expect(page.url()).toBe(`${tollgate.url}/#/sessions`);

  await login.untilPrinted('the page shows');
  const [, link, code] = /(http\S+)\n.* (\S+)\n/.exec(login.output.stdout);
  await page.context().clearCookies({ name: 'tollgate_sign_in' });
  await page.goto(link);
  await page.getByRole('button', { name: 'Continue with Acme ID' }).click();
  await page.getByText(code).waitFor();
  await page.getByRole('button', { name: 'Yes, I ran tollgate login' }).click();
  expect((await login.done).stdout).toContain(`Logged in to ${tollgate.url} as ada@example.com`);
  expect(problems).toEqual([]);
  const file = join(user.project, 'state/tollgate/login/tollgate-login.json');
  expect(statSync(file).mode & 0o777).toBe(0o600);
  const saved = readFileSync(file, 'utf8');

  const save = (toml) => tollgate.post('/v1/environments', toml, { 'content-type': 'application/toml' });
  await save(`${TOML}[network]\nallow = ["example.com"]`);
  expect((await user.tollgate(['run', 'Go'])).stderr).toContain(
    'differs from the saved "project" in: network',
  );
  await save(TOML);
  writeFiles(user.project, { 'old/tollgate-login.json.bak': saved });
  const run = await user.tollgate(['run', '--apply', '--include', 'state', 'Go']);
  expect([run.code, run.stderr]).toEqual([
    0,
    expect.stringContaining(`On ${tollgate.url}, as ada@example.com`),
  ]);
  expect(readFileSync(join(user.project, 'copied.txt'), 'utf8')).toBe(
    './environment.toml\n./state/tollgate/login/.gitignore\n',
  );

  const other = await startHost(undefined, (_request, response) => response.end('{}'));
  const elsewhere = await user.tollgate(['whoami'], { env: { TOLLGATE_URL: `http://${other.address}` } });
  expect([elsewhere.code, other.requests]).toEqual([2, []]);

  expect((await user.tollgate(['logout'])).code).toBe(0);
  expect([existsSync(file), existsSync(user.dataDir)]).toEqual([false, false]);
  expect((await tollgate.as(JSON.parse(saved).key).call('GET', '/v1/me')).status).toBe(401);
});
