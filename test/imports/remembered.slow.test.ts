import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { expect, test } from 'vitest';
import { DATA_FILES } from '../../src/base/data-folder.ts';
import { startHost } from '../support/hosts.ts';
import { connect, runTool } from '../support/imports.ts';
import { startNotes } from '../support/remote-mcp.ts';
import { startTollgate } from '../support/server.ts';

const KEY = 'the-key-in-a-header-0123';
const DESCRIPTION = JSON.stringify({
  openapi: '3.1.0',
  info: { title: 'Sheds', version: '1' },
  servers: [{ url: 'https://wrong.test' }],
  paths: { '/sheds': { get: { operationId: 'list', responses: { 200: { description: 'Sheds' } } } } },
});

test('a slug alone imports an MCP server again with its header, even one that release 0.1.0 stored', async () => {
  const notes = await startNotes(undefined, ({ headers }, response) => {
    if (headers['x-key'] !== KEY) response.writeHead(401).end();
  });
  const tollgate = await startTollgate({ hosts: [notes] });
  const again = (request = {}) => tollgate.post('/v1/toolkits', { slug: 'notes', ...request });
  await again({ mcp_url: notes.url, auth: 'header', key_name: 'X-Key', name: 'Our notes' });
  await connect(tollgate, 'notes', KEY);

  const whole = { status: 'ready', name: 'Our notes', auth_schemes: ['API_KEY'], tools_count: 3 };
  expect(await again()).toMatchObject({ ...whole, options: { auth: 'header', key_name: 'X-Key' } });
  expect(await again({ mcp_url: notes.url })).toMatchObject(whole);
  await expect(tollgate.post('/v1/toolkits', { mcp_url: notes.url })).rejects.toThrow(
    'which this import would lose',
  );

  using db = new DatabaseSync(join(tollgate.dataDir, DATA_FILES.database));
  db.exec(`update imports set sealed_options = null, about = json_remove(about, '$.server')`);
  expect(await again()).toMatchObject(whole);
  expect(await again()).toMatchObject(whole);
  expect((await runTool(tollgate, 'NOTES_TIDY')).successful).toBe(true);
});

test("a description's options hold until they are replaced or reset, and pass to no other host", async () => {
  const serve = ({ url }, response) =>
    response.writeHead(url.endsWith('?key=hidden') ? 200 : 403).end(DESCRIPTION);
  const hosts = [await startHost('docs.test', serve), await startHost('other.test', serve)];
  const tollgate = await startTollgate({ hosts });
  const again = (request = {}) => tollgate.post('/v1/toolkits', { slug: 'sheds', ...request });
  const options = { base_url: 'https://right.test', auth: 'header', key_name: 'X-Key', key_prefix: 'Key' };
  const openapi_url = 'https://docs.test/api.json?key=hidden';
  await again({ openapi_url, ...options });

  expect((await again()).options).toEqual({
    ...options,
    base_url: 'https://right.test/',
    openapi_url: 'https://docs.test/api.json',
  });
  expect(await again({ auth: 'basic' })).toMatchObject({
    base_url: 'https://right.test',
    auth_schemes: ['BASIC'],
  });
  expect(await again({ reset_options: true })).toMatchObject({ base_url: 'https://wrong.test' });
  await again(options);
  expect(await again({ openapi_url: openapi_url.replace('docs', 'other') })).toMatchObject({
    base_url: 'https://wrong.test',
  });

  await again(options);
  expect(await tollgate.post('/v1/toolkits/upload?slug=sheds', DESCRIPTION)).toMatchObject({
    base_url: 'https://right.test',
    url: null,
  });
  expect(await again({ name: 'Huts' })).toMatchObject({
    name: 'Huts',
    base_url: 'https://right.test',
    tools_count: 1,
  });

  using db = new DatabaseSync(join(tollgate.dataDir, DATA_FILES.database));
  db.exec('delete from import_files');
  await expect(again()).rejects.toThrow('Upload it again');
});
