import { expect, test } from 'vitest';
import { useDashboard } from '../support/dashboard.ts';
import { startTollgate } from '../support/server.ts';

const openDashboard = useDashboard();
const SHOP = { name: 'shop', harness: 'command', command: ['sh'] };

test('a stale edit shows what it would undo, and a deleted choice is not made for the editor', async () => {
  const tollgate = await startTollgate();
  const { id } = await tollgate.post('/v1/environments', { ...SHOP, network: { allow: ['*'] } });
  await tollgate.post('/v1/environments', { ...SHOP, name: 'newest' });
  await tollgate.post('/v1/triggers', { name: 'nightly', environment_id: id, cron: '@yearly', prompt: 'Go' });
  const { page, dialog, visit, press, see, shoot, violations } = await openDashboard(tollgate);

  await visit(`/environments/${id}`, 'v1');
  const editor = page.getByRole('main').getByRole('textbox');
  await editor.fill(`run_timeout_minutes = 5\n${await editor.inputValue()}`);
  await tollgate.post('/v1/environments', SHOP);
  await page.reload();
  await press('Save');
  await see('+ network.allow: "*"');
  await shoot('conflict-environment');
  expect((await tollgate.get('/v1/environments/shop')).version).toBe(2);
  await press('Replace version 2 with mine');
  await see('Saved shop as version 3');

  await page.getByRole('main').getByText('v3').waitFor();
  await press('New session');
  await tollgate.post('/v1/environments', SHOP);
  await press('Start');
  await see('is at version 4, not 3');
  await press('Cancel');

  await visit('/triggers/nightly', 'active');
  await press('Edit');
  await dialog.getByLabel('Prompt').fill('Mine');
  await tollgate.patch('/v1/triggers/nightly', { max_runs_per_hour: 2 });
  await press('Save');
  await see('- max_runs_per_hour = 2');
  await shoot('conflict-trigger');
  expect(await violations()).toEqual([]);
  await dialog.getByLabel('Make these changes').check();
  await press('Save');
  await expect.poll(async () => (await tollgate.get('/v1/triggers/nightly')).prompt).toBe('Mine');

  await visit(`/environments/${id}`, 'v4');
  await press('Delete');
  await dialog.getByText('nightly').waitFor();
  await shoot('dependents');
  await press('Delete', dialog);
  await page.waitForURL(/environments$/);
  await visit('/triggers/nightly', 'failing');
  await press('Edit');
  await see('The one that it had was deleted.');
  expect(await dialog.getByLabel('Environment').evaluate((select) => select.validity.valueMissing)).toBe(
    true,
  );
});
