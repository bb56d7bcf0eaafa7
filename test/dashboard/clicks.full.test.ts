import { expect, test } from 'vitest';
import { useDashboard } from '../support/dashboard.ts';
import { startTollgate } from '../support/server.ts';

const openDashboard = useDashboard();

/** The path's last part for each change that the page sends. */
function changesOf(page) {
  const sent = [];
  page.on('request', (request) => request.method() !== 'GET' && sent.push(request.url().split('/').at(-1)));
  return sent;
}

test('a double click is one action, whatever has come under the pointer by its second half', async () => {
  const tollgate = await startTollgate();
  const session = await tollgate.newSession();
  const { environment_id } = await session.get();
  const trigger = await tollgate.post('/v1/triggers', { cron: '0 0 1 1 *', environment_id, prompt: 'true' });
  const { page, dialog, visit, button, doubleClick, doubleEnter } = await openDashboard(tollgate);
  const sent = changesOf(page);

  await visit(`/sessions/${session.id}`, 'The agent is ready');
  await doubleClick(button('Pause'), 350);
  await button('Resume').waitFor();
  await page.getByLabel('Prompt').fill('sleep 600');
  await doubleClick(button('Send'), 250);
  await page.getByLabel('Prompt').fill('echo not yet');
  await doubleClick(button('Stop run'), 350);
  await button('Send').waitFor();
  expect(sent.splice(0)).toEqual(['pause', 'runs', 'interrupt']);

  await visit(`/triggers/${trigger.id}`, 'It has not fired yet');
  await doubleClick(button('Run now'), 150);
  await button('Delete').focus();
  await doubleEnter(150);
  await dialog.waitFor();
  expect(sent.splice(0)).toEqual(['firings']);

  // Done takes the place of the button that sends it, and would throw away a key that is shown only once.
  await page.keyboard.press('Escape');
  await visit('/keys', 'Workspaces');
  await doubleClick(button('Create key'), 150);
  await page.keyboard.type('ada');
  await doubleClick(dialog.locator('[type=submit]'), 350);
  await dialog.locator('code').waitFor();
  expect(sent).toEqual(['api_keys']);
});

test('a dialog that has sent its request does not offer to cancel, and reports the answer even if hidden', async () => {
  const { page, dialog, visit, submit, button, press, shoot } = await openDashboard(await startTollgate());
  const answer = Promise.withResolvers();
  await page.route('**/v1/api_keys', async (route) => {
    if (route.request().method() === 'POST') await answer.promise;
    await route.continue();
  });
  await visit('/keys', 'Workspaces');
  await submit('Create key', { Name: 'ada' });
  await page.keyboard.press('Escape');
  await page.keyboard.press('Escape');
  await page.mouse.click(5, 5);
  await dialog.getByText('can no longer be cancelled').waitFor();
  expect(await button('Cancel').isDisabled()).toBe(true);
  await shoot('busy-dialog');

  await press('Let it finish in the background');
  await dialog.waitFor({ state: 'hidden' });
  answer.resolve();
  await dialog.locator('code').waitFor();
  await press('Done');
  await page.getByRole('row', { name: /ada/ }).waitFor();
});
