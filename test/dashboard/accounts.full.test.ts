import { expect, test } from 'vitest';
import { ACCOUNTS, json, startWithPeople } from '../support/accounts.ts';
import { useDashboard } from '../support/dashboard.ts';
import { addPerson } from '../support/people.ts';

const openDashboard = useDashboard();

test('a person connects with a double tap, sees what is unchecked, and chooses the default', async () => {
  const { tollgate, app, connect, actsAs } = await startWithPeople();
  await connect('token-mona');
  const { page, visit, see, press, submit, shoot, violations } = await openDashboard(tollgate);

  // The second tap comes while the app is still answering the first.
  await page.goto((await tollgate.post(`${ACCOUNTS}/github/connect`, {})).redirect_url);
  await page.getByLabel('Token').fill('token-hubot');
  const { x, y } = await page.getByRole('button', { name: 'Connect' }).boundingBox();
  const held = [];
  app.fault = (_request, response) => held.push(response);
  for (const taps of [1, 2]) {
    await page.mouse.click(x + 5, y + 5);
    await expect.poll(() => held).toHaveLength(taps);
  }
  for (const response of held) json(response, 200, { login: 'hubot' });
  await page.getByRole('heading', { name: 'GitHub is connected' }).waitFor();

  app.fault = undefined;
  await visit('/integrations/github', 'hubot');
  await press('Make default');
  await page.getByRole('row', { name: /hubot.*Calls act as this one/ }).waitFor();
  expect(await actsAs()).toBe('hubot');

  app.fault = (_request, response) => json(response, 500, {});
  await submit('Connect with a token', { Token: 'a-typo', Alias: 'new' });
  await page.getByRole('row', { name: /new.*Saved, not checked: GitHub answered 500/ }).waitFor();
  await shoot('accounts');
  expect(await violations()).toEqual([]);

  await visit('/integrations/outlook', 'No account yet');
  await submit('Set up OAuth app', { 'Client ID': 'app', 'Client secret': 'secret', Tenant: 'acme.example' });
  await see('Edit OAuth app');
  await submit('Edit OAuth app', { 'Client ID': 'corrected' });
  await expect
    .poll(async () => (await tollgate.get('/api/v3/auth_configs?toolkit_slug=outlook')).items[0].credentials)
    .toMatchObject({ client_id: 'corrected', client_secret: 'REDACTED', tenant: 'acme.example' });
  await submit('Remove OAuth app');
  await see('Removed.');
});

test("an app's page walks through registering an OAuth app, and checks a connected account", async () => {
  const { tollgate, app, connect } = await startWithPeople();
  const { page, dialog, visit, see, press, button, violations } = await openDashboard(tollgate);

  await visit('/integrations/slack', 'No account yet');
  await press('Set up OAuth app');
  await dialog.getByText(`${tollgate.url}/connect/slack/callback`, { exact: true }).waitFor();
  await see(`set public_url to "${tollgate.url.replace('127.0.0.1', 'localhost')}"`);
  expect(await dialog.getByRole('link').getAttribute('href')).toContain('manifest_json=');
  await press('Cancel');

  await visit('/integrations/github', 'No account yet');
  expect(await button('Try the read-only tools').count()).toBe(0);
  await connect('token-mona');
  await page.reload();
  app.fault = ({ url }, response) =>
    url === '/user' ? json(response, 200, { login: 'mona' }) : json(response, 403, { message: 'Project X' });
  await press('Try the read-only tools');
  await see(/^\d+ failed, \d+ skipped, 1 passed$/);
  await see("The app answered 403. Check the account's scopes and plan.");
  expect(await page.getByRole('main').innerText()).not.toContain('Project X');
  expect(await violations()).toEqual([]);
});

test('a member connects and tries their own account, which an admin sees and cannot use', async () => {
  const { tollgate, connect } = await startWithPeople();
  await connect('token-hubot');
  const ada = await openDashboard(await addPerson(tollgate, 'ada'));
  await ada.visit('/integrations/github', 'No account yet');
  await ada.submit('Connect with a token', { Token: 'token-mona' });
  await ada.page.getByRole('row', { name: /mona.*You alone/ }).waitFor();
  await ada.shoot('personal-member');
  await ada.visit('/integrations/github/GITHUB_GET_THE_AUTHENTICATED_USER', 'Try it');
  await ada.press('Run');
  await ada.page.locator('output').getByText('mona').waitFor();

  const bob = await openDashboard(await addPerson(tollgate, 'bob', 'admin'));
  await bob.visit('/integrations/github', 'ada@example.com');
  const adas = bob.page.getByRole('row', { name: /mona/ });
  expect(await adas.getByRole('button').allInnerTexts()).toEqual(['Disconnect']);
  await bob.submit('Connect with a token', { Token: 'token-zoe', 'For whom': 'personal' });
  await bob.page.getByRole('row', { name: /zoe.*You alone/ }).waitFor();
  await bob.shoot('personal-admin');
  expect(await bob.violations()).toEqual([]);
});
