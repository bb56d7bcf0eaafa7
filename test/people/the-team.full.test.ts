import { expect, test } from 'vitest';
import { callScript } from '../support/api.ts';
import { openPage } from '../support/browser.ts';
import { newUser } from '../support/cli.ts';
import { GITHUB_TOKEN, OTHER_GITHUB_TOKEN, startGitHub } from '../support/hosts.ts';
import { signInOnPage, startWithIdentityProvider } from '../support/identity-provider.ts';
import { authorizeMcp, REDIRECT_URI } from '../support/mcp-client.ts';

const ENVIRONMENT = `name = "shop"
harness = "command"
command = ["node"]

[tools.composio]
toolkits = ["github"]
accounts = "personal"
`;

const issue = (title) => [
  { tool_slug: 'GITHUB_CREATE_AN_ISSUE', arguments: { owner: 'mona', repo: 'shop', title } },
];

/** Runs a command that must succeed, and gives what it printed. */
async function typed(user, args, options) {
  const { code, stdout, stderr } = await user.tollgate(args, options);
  expect(code, stdout + stderr).toBe(0);
  return stdout;
}

test('two people each open an issue as themselves, an admin sees who did, and removes one', async () => {
  const github = await startGitHub();
  const { tollgate } = await startWithIdentityProvider({ hosts: [github] });
  await tollgate.post('/v1/environments', ENVIRONMENT, { 'content-type': 'application/toml' });

  // Ada works from a terminal, and her agent in a sandbox.
  const ada = newUser();
  const login = ada.start(['login', tollgate.url]);
  const { page: adasPage } = await openPage();
  await login.untilPrinted('the page shows');
  await adasPage.goto(/http\S+/.exec(login.output.stdout)[0]);
  await signInOnPage(adasPage, 'ada');
  await adasPage.getByRole('button', { name: 'Yes, I ran tollgate login' }).click();
  expect((await login.done).code).toBe(0);
  await typed(ada, ['connect', 'github', '--personal'], { input: GITHUB_TOKEN });
  const script = callScript('COMPOSIO_MULTI_EXECUTE_TOOL', { tools: issue('From a sandbox') });
  await typed(ada, ['run', '-e', 'shop', script]);

  // Bob pastes the environment's URL into an MCP client.
  const { page: bobsPage } = await openPage({}, adasPage.context().browser());
  const bob = await authorizeMcp(tollgate, 'shop', {
    async consent(address) {
      await bobsPage.goto(address);
      await signInOnPage(bobsPage, 'bob');
      const sentBack = bobsPage.waitForRequest((request) => request.url().startsWith(REDIRECT_URI));
      await bobsPage.getByRole('button', { name: 'Allow' }).click({ noWaitAfter: true });
      return (await sentBack).url();
    },
  });
  expect(JSON.stringify(await bob.execute(issue('As Ada')))).toContain(
    'No personal GitHub account is connected',
  );
  const { data } = await bob.call('MANAGE_CONNECTIONS', { toolkits: ['github'] });
  const link = data.results.github.redirect_url;
  expect((await adasPage.goto(link)).status()).toBe(403);
  const tab = await bobsPage.context().newPage();
  await tab.goto(link);
  await tab.locator('input[type=password]').first().fill(OTHER_GITHUB_TOKEN);
  await tab.keyboard.press('Enter');
  await tab.getByRole('heading', { name: /connected/i }).waitFor();
  await bob.execute(issue('From a client'));

  const authors = async () => (await github.issues()).map(({ title, user }) => [title, user.login]).sort();
  const both = [
    ['From a client', 'hubot'],
    ['From a sandbox', 'mona'],
  ];
  expect(await authors()).toEqual(both);

  const admin = newUser({ env: { TOLLGATE_URL: tollgate.url, TOLLGATE_API_KEY: tollgate.key } });
  // A day is 24 hours here, so that the test also passes across midnight.
  const answer = await typed(admin, ['calls', '--target', 'mona/shop', '--since', '24h']);
  expect(answer).toMatch(/ada@example.com +GITHUB_CREATE_AN_ISSUE +mona\/shop +succeeded +mona/);
  expect(answer).toMatch(/bob@example.com +GITHUB_CREATE_AN_ISSUE +mona\/shop +succeeded +hubot/);

  await typed(admin, ['people', 'remove', 'bob@example.com']);
  await expect(bob.execute(issue('After his removal'))).rejects.toThrow();
  expect(await authors()).toEqual(both);
  const { data: accounts } = await tollgate.get('/v1/integrations/composio?everyone=true');
  expect(accounts.map(({ person_email }) => person_email)).toEqual(['ada@example.com']);
});
