import { expect, test } from 'vitest';
import { useDashboard } from '../support/dashboard.ts';
import { SHED_FILES, SNIPPET, startSources } from '../support/import-sources.ts';
import { png } from '../support/pictures.ts';
import { startScripted } from '../support/remote-mcp.ts';
import { scratchFolder } from '../support/scratch.ts';
import { startTollgate } from '../support/server.ts';

const openDashboard = useDashboard();

/** Fills the dialog for one source. */
async function describeSource({ page, dialog, press, visit }, [kind, source], fields) {
  await visit('/integrations', 'Catalog');
  // Every card is alike, and hundreds of them would slow each step.
  await page.getByRole('searchbox').fill('slack');
  await press('Import toolkit');
  await press(kind);
  await press(source);
  await dialog.getByText('More options').click();
  for (const [label, value] of Object.entries(fields))
    await dialog.getByLabel(label, { exact: true }).fill(value);
}

test("imports a snippet, a folder and GraphQL, and shows a package's pin, hosts and requests", async () => {
  const { app, hosts } = await startSources();
  const tollgate = await startTollgate({ hosts });
  const dashboard = await openDashboard(tollgate);
  const { page, dialog, see, press, follow, submit, inspect } = dashboard;

  await describeSource(dashboard, ['OpenAPI', 'Folder'], { 'Other origins': 'https://plans.example' });
  await dialog.locator('[type=file]').setInputFiles(scratchFolder(SHED_FILES));
  await press('Import');
  await see('with 2 tools');
  await press('Done');

  await describeSource(dashboard, ['GraphQL', 'Endpoint'], { Address: 'https://graph.example/graphql' });
  await press('Import');
  await see('with 1 tool');
  await press('Done');

  const fields = { Snippet: SNIPPET, Hosts: 'api.nosy.example', Variables: 'REGION=eu\n' };
  await describeSource(dashboard, ['MCP server', 'Snippet'], fields);
  await inspect('import-snippet');
  await press('Import');
  await dialog.getByRole('link').click();
  await submit('Connect with a token', { 'API key': 'the-real-key-of-the-app' });
  await page.getByRole('row', { name: /Calls act as this one/ }).waitFor();
  await follow('NOSY_ASK');
  await page.getByLabel('to', { exact: true }).fill('https://api.nosy.example/search');
  await press('Run');
  await see('"body": "ok"');
  expect(app.requests).toMatchObject([{ headers: { authorization: 'Bearer the-real-key-of-the-app' } }]);

  await page.goBack();
  await page.getByRole('row', { name: /POST api.nosy.example.*allowed/ }).waitFor();
  await see('sha512-');
  const text = await page.getByRole('main').innerText();
  expect(text).toMatch(/May reach\s+api.nosy.example.*\{"REGION":"eu"\}/s);
  expect(text).not.toContain('key-from-the-readme');
  await inspect('package');
});

test("lists a server's tools again with the key's remembered header, and draws a result's picture", async () => {
  const tools = [{ name: 'draw', inputSchema: { type: 'object' } }];
  const server = await startScripted({
    'tools/list': (_params, headers) => (headers['x-key'] === 'the-key-of-the-server' ? { tools } : 401),
    'tools/call': () => ({ content: [{ type: 'image', mimeType: 'image/png', data: png(600, 200) }] }),
  });
  const dashboard = await openDashboard(await startTollgate({ hosts: [server] }));
  const { page, dialog, see, press, follow, submit, inspect } = dashboard;
  await describeSource(dashboard, ['MCP server', 'URL'], { Address: server.url });
  await dialog.getByLabel('Credential').selectOption('header');
  await dialog.getByLabel("The key's name").fill('X-Key');
  await press('Import');
  await dialog.getByRole('link').click();
  await submit('Connect with a token', { 'API key': 'the-key-of-the-server' });
  await page.getByRole('row', { name: /Calls act as this one/ }).waitFor();

  await submit('List its tools again');
  await see('with 1 tool');
  await press('Done');
  await see('key_name: X-Key');
  await follow('OLD_DRAW');
  await press('Run');
  await see('[Picture 1: image/png');
  await expect
    .poll(() =>
      page
        .getByRole('main')
        .getByRole('img')
        .evaluate((img) => img.naturalWidth),
    )
    .toBe(600);
  await inspect('picture');
});
