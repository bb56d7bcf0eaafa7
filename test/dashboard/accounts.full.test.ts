import { expect, test } from 'vitest';
import { ACCOUNTS, json, startWithPeople } from '../support/accounts.ts';
import { useDashboard } from '../support/dashboard.ts';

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
  await submit('Remove');
  await see('Removed.');
});
