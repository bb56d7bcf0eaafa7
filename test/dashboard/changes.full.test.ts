import { expect, test } from 'vitest';
import { useDashboard } from '../support/dashboard.ts';
import { json, startForge } from '../support/forge.ts';
import { sessionOn } from '../support/projects.ts';
import { scratchFolder } from '../support/scratch.ts';
import { startTollgate } from '../support/server.ts';

const openDashboard = useDashboard();

test("a session's changes are shown as text, and ending it warns that they were never fetched", async () => {
  const tollgate = await startTollgate();
  const session = await sessionOn(
    tollgate,
    scratchFolder({ 'cart.js': 'const total = 0;\n', 'same.js': '' }),
  );
  await session.agent(String.raw`printf '<img src=x>\342\200\256\n' >cart.js; printf '\0' >logo.png`);
  const { page, dialog, visit, see, press, shoot, violations } = await openDashboard(tollgate);
  await visit(`/sessions/${session.id}`, 'Transcript');
  await page.getByText('Changes', { exact: true }).click();
  const changes = page.getByRole('region', { name: 'Changes' });
  await changes.getByText('cart.js').click();
  await see('-const total = 0;');
  expect(await changes.locator('summary').allTextContents()).toEqual([
    'cart.js modified, +1 −1',
    'logo.png added, binary',
  ]);
  expect(await changes.locator('pre').innerText()).toContain(String.raw`+<img src=x>\u{202e}`);
  expect(await violations()).toEqual([]);
  await shoot('changes');

  await press('End');
  await dialog.getByText('Never fetched, and lost with it: changes to 2 files.').waitFor();
  await shoot('end-unfetched');
  await press('End', dialog);
  await see('Its files were deleted when the session ended');
});

test('a pull request is opened from the changes, and its branch is then listed', async () => {
  const forge = await startForge(
    'git.example',
    'acme/shop',
    { 'a.txt': 'one\n' },
    ({ method, url, body }, response) => {
      if (!url.startsWith('/api/v1/repos/acme/shop/pulls')) return json(response, 404, {});
      if (method === 'GET') return json(response, 200, []);
      const { title, head, base } = JSON.parse(body);
      json(response, 201, {
        number: 4,
        html_url: `https://git.example/${title}`,
        head: { ref: head },
        base: { ref: base },
      });
    },
  );
  forge.token = 'the-token-of-this-forge';
  const tollgate = await startTollgate({ hosts: [forge] });
  await tollgate.post('/v1/secrets', { name: 'TOKEN', value: forge.token });
  const session = await tollgate.newSession({
    repositories: [{ url: 'https://git.example/acme/shop', secret: 'TOKEN' }],
  });
  await session.sh('echo two >a.txt');
  const { page, dialog, visit, see, press, shoot, violations } = await openDashboard(tollgate);
  await visit(`/sessions/${session.id}`, 'Transcript');
  await page.getByText('Changes', { exact: true }).click();
  await press('Open a pull request');
  await dialog.getByLabel('Title').fill('Count');
  await press('Push and open', dialog);
  await see('pull request 4');
  await press('Done', dialog);
  const link = page.getByRole('region', { name: 'Branches' }).getByRole('link');
  expect(await link.getAttribute('href')).toBe('https://git.example/Count');
  expect(await violations()).toEqual([]);
  await shoot('branches');
});
