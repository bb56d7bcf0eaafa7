import { expect, test } from 'vitest';
import { useDashboard } from '../support/dashboard.ts';
import { startTollgate } from '../support/server.ts';

const openDashboard = useDashboard();

test('a tab acts only as the key that it shows, and its draft reaches nobody else', async () => {
  const tollgate = await startTollgate();
  const other = tollgate.as((await tollgate.post('/v1/workspaces', { name: 'other' })).api_key.key);
  const { page, dialog, visit, see, press, shoot } = await openDashboard(tollgate);
  const editor = page.getByLabel('environment.toml');
  const stored = () => page.evaluate('JSON.stringify(sessionStorage)');
  await visit('/environments/new', 'New environment');
  await editor.fill('name = "private-plan"');
  await visit('/secrets', 'No secrets yet');
  await press('Add secret');
  for (const [label, text] of Object.entries({ Name: 'DOCS', Value: 'made-up', Hosts: 'a.example' }))
    await dialog.getByLabel(label, { exact: true }).fill(text);

  // Or the tab's next look at the approvals would find out before Save is pressed.
  await page.route('**/v1/approvals?*', (route) => route.abort());
  const second = await page.context().newPage();
  await second.goto((await other.post('/v1/sign_in_links')).url);
  await second.getByRole('button', { name: 'Sign in' }).click();
  await second.getByRole('navigation').waitFor();
  await press('Save');
  await see('signed in with another key, in the workspace "other"');
  await shoot('replaced');
  expect([(await other.get('/v1/secrets')).data, (await tollgate.get('/v1/secrets')).data]).toEqual([[], []]);

  await press('Load this tab again');
  await see('No secrets yet');
  await visit('/environments/new', 'New environment');
  expect(await editor.inputValue()).not.toContain('private-plan');
  await editor.fill('name = "other-plan"');
  expect(await stored()).toContain('other-plan');
  await second.getByRole('button', { name: 'Sign out' }).click();
  await page.waitForURL(`${tollgate.url}/sign-in`);
  expect(await stored()).toBe('{}');
});
