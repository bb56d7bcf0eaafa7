import { expect, test } from 'vitest';
import { openPage } from '../support/browser.ts';
import { GITHUB_TOKEN, startGitHub, startHost } from '../support/hosts.ts';
import { connectMcp } from '../support/mcp.ts';
import { GET_PROFILE, startWithStrictProvider } from '../support/oauth.ts';
import { startTollgate, WITH_GITHUB } from '../support/server.ts';

test("an SDK's user connects by OAuth with one click and no sign-in, and comes back to the application", async () => {
  const { tollgate } = await startWithStrictProvider();
  const application = await startHost();
  const { path, execute } = await connectMcp(tollgate, { user_id: 'ada' });
  const link = await tollgate.post(`${path}/link`, {
    toolkit: 'gmail',
    callback_url: `http://${application.address}/done`,
  });

  const { page, problems } = await openPage();
  await page.goto(link.redirect_url);
  expect(await page.getByRole('main').innerText()).toMatch(
    /Connect Gmail.*for its user "ada".*workspace default.*mail\.send/s,
  );
  await page.getByRole('button', { name: 'Continue to Gmail' }).click();
  await page.waitForURL(
    `http://${application.address}/done?status=success&connected_account_id=${link.connected_account_id}`,
  );
  expect(application.requests[0].headers.referer).toBeUndefined();
  expect([(await execute([GET_PROFILE])).error, problems]).toEqual([null, []]);
});

test("a sandboxed agent's link works once the browser has signed in, and makes a workspace account", async () => {
  const tollgate = await startTollgate({ hosts: [await startGitHub()] });
  const session = await tollgate.newSession(WITH_GITHUB);
  const { redirect_url } = (await session.callTool('COMPOSIO_MANAGE_CONNECTIONS', { toolkits: ['github'] }))
    .data.results.github;

  const { page, problems } = await openPage({ colorScheme: 'dark' });
  await page.goto(redirect_url);
  expect(await page.getByRole('heading').innerText()).toBe('Sign in');
  await page.goto((await tollgate.post('/v1/sign_in_links')).url);
  await page.getByRole('button', { name: 'Sign in' }).click();
  await page.getByRole('heading', { name: 'Overview' }).waitFor();
  expect(await page.evaluate('document.cookie')).toBe('');

  await page.goto(redirect_url);
  expect(await page.getByRole('main').innerText()).toContain(`The agent of session ${session.id}`);
  await page.getByLabel('Token').fill(GITHUB_TOKEN);
  await page.keyboard.press('Enter');
  await page.getByRole('heading', { name: 'GitHub is connected' }).waitFor();
  expect((await tollgate.get('/v1/integrations/composio')).data).toMatchObject([
    { status: 'ACTIVE', user_name: 'mona' },
  ]);
  expect([
    (await session.execute([{ tool_slug: 'GITHUB_GET_THE_AUTHENTICATED_USER' }])).error,
    problems,
  ]).toEqual([null, []]);
});
