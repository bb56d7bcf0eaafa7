import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { startHost } from '../support/hosts.ts';
import { connectMcp, SESSIONS } from '../support/mcp.ts';
import { manualClock, startTollgate } from '../support/server.ts';

// What needs no Python. Cells are tested in workbench.full.test.ts.

test.each([
  ['switched off', {}, { workbench: { enable: false } }, 'switched off'],
  [
    'on a server with no Python',
    { workbench: { python: '/usr/bin/no-python' } },
    {},
    'has no /usr/bin/no-python',
  ],
  ['where Python does not run', { workbench: { python: '/usr/bin/false' } }, {}, 'does not run in a sandbox'],
])('%s, the workbench is neither listed nor callable', async (_name, config, settings, cause) => {
  const tollgate = await startTollgate({ config });
  const { toolNames, call, path } = await connectMcp(tollgate, settings);
  const listed = [
    (await tollgate.get(path)).tool_router_tools,
    await toolNames(),
    (await tollgate.get(`${path}/tools`)).items.map(({ slug }) => slug),
  ];
  expect(listed.flat().filter((slug) => slug.includes('REMOTE'))).toEqual([]);
  await expect(call('REMOTE_BASH_TOOL', { command: 'true' })).rejects.toThrow(/no such tool|cannot run/);
  expect(
    await tollgate.call('POST', `${path}/execute`, {
      tool_slug: 'COMPOSIO_REMOTE_WORKBENCH',
      arguments: { code_to_execute: '1' },
    }),
  ).toMatchObject({ status: 400, body: { error: { message: expect.stringContaining(cause) } } });
});

test("a model's key that is not set stops the start", async () => {
  const llm = { base_url: 'https://llm.example/v1', model: 'small', api_key_env: 'LLM_KEY' };
  await expect(startTollgate({ config: { workbench: { llm } } })).rejects.toThrow('names LLM_KEY');
});

test('a file that is uploaded once reaches an app by its key, for a day', async () => {
  const hosts = await Promise.all(
    ['content', 'api'].map((name) =>
      startHost(`${name}.dropboxapi.com`, (_, response) => response.end('{}')),
    ),
  );
  const clock = manualClock();
  const tollgate = await startTollgate({ hosts, clock, config: { limits: { attachment_bytes: 10 } } });
  await tollgate.post('/v1/integrations/composio/dropbox/connect', { token: 'the-dropbox-token' });
  const { key, new_presigned_url } = await tollgate.post('/api/v3.1/files/upload/request', {
    ...{ toolkit_slug: 'dropbox', tool_slug: 'DROPBOX_UPLOAD_FILE' },
    ...{ filename: 'a.txt', mimetype: 'text/plain', md5: '0' },
  });
  const put = async (body) => (await fetch(new_presigned_url, { method: 'PUT', body })).status;
  const { path } = await connectMcp(tollgate, { workbench: false });
  const file = { name: 'a.txt', mimetype: 'text/plain', s3key: key };
  const send = async (content) =>
    (
      await tollgate.post(`${path}/execute`, {
        tool_slug: 'DROPBOX_UPLOAD_FILE',
        arguments: { path: '/a.txt', content },
      })
    ).error;

  expect(await send(file)).toContain('names no uploaded file');
  expect([await put('x'.repeat(11)), await put('héllo'), await put('again')]).toEqual([413, 200, 409]);
  expect([await send(file), await send([file, file])]).toEqual([
    null,
    expect.stringContaining('limits.attachment_bytes'),
  ]);
  expect(hosts[0].requests).toMatchObject([{ body: 'héllo' }]);
  clock.advance(86_400_000);
  await expect.poll(() => send(file)).toContain('names no uploaded file');
});

describe("a tool session's files", () => {
  async function start(options) {
    const tollgate = await startTollgate(options);
    const path = `${SESSIONS}/${(await tollgate.post(SESSIONS, { user_id: 'a' })).session_id}`;
    const ask = (action, mount_relative_path) =>
      tollgate.call('POST', `${path}/mounts/files/${action}`, { mount_relative_path });
    const put = async (name, body) =>
      fetch((await ask('upload_url', name)).body.upload_url, { method: 'PUT', body, duplex: 'half' });
    const list = (query = '') => tollgate.get(`${path}/mounts/files/items${query}`);
    return { tollgate, path, ask, put, list };
  }

  test('go up, are listed, come down and are deleted, and the rest go with the session', async () => {
    const { tollgate, path, ask, put, list } = await start();
    const name = '-in put/$(é) "1".html';
    const bytes = Buffer.alloc(300_000, Buffer.from([0, 255, 10]));
    await put(`/${name}`, bytes);
    await put('b.txt', '');
    const first = await list('?limit=1');
    expect(first.items).toEqual([
      {
        mount_relative_path: name,
        sandbox_mount_prefix: '/mnt/files',
        size: 300_000,
        last_modified: expect.any(String),
      },
    ]);
    expect(await list(`?cursor=${first.next_cursor}`)).toEqual({
      items: [expect.objectContaining({ size: 0 })],
    });
    expect((await list('?mount_relative_prefix=-in%20put/')).items).toEqual(first.items);

    const download = await fetch((await ask('download_url', name)).body.download_url);
    expect(download.headers.get('content-disposition')).toMatch(/^attachment/);
    expect(Buffer.from(await download.arrayBuffer()).equals(bytes)).toBe(true);
    expect([(await ask('delete', name)).status, (await ask('download_url', name)).status]).toEqual([
      200, 404,
    ]);

    await tollgate.delete(path);
    await expect.poll(() => readdirSync(join(tollgate.dataDir, 'volumes'))).toEqual([]);
  });

  test('an address works for one method and one hour, and a path stays in the mount', async () => {
    const clock = manualClock();
    const { ask } = await start({ clock });
    const { upload_url } = (await ask('upload_url', 'a.txt')).body;
    const statusOf = async (url, method) => (await fetch(url, { method })).status;
    expect([await statusOf(upload_url, 'GET'), await statusOf(upload_url.slice(0, -4), 'PUT')]).toEqual([
      404, 404,
    ]);
    expect(await statusOf(upload_url, 'PUT')).toBe(200);
    clock.advance(3_600_000);
    expect(await statusOf(upload_url, 'PUT')).toBe(404);
    for (const name of ['../a', '/', 'a\0b']) expect((await ask('upload_url', name)).status).toBe(400);
  });

  test('of one session take turns, and leave room for those of another', async () => {
    const { tollgate, ask, list } = await start();
    const { upload_url } = (await ask('upload_url', 'a.txt')).body;
    const rest = Promise.withResolvers();
    async function* slowly() {
      yield Buffer.from('a');
      await rest.promise;
    }
    const uploads = Array.from({ length: 33 }, () =>
      fetch(upload_url, { method: 'PUT', body: slowly(), duplex: 'half' }),
    );
    const volumes = join(tollgate.dataDir, 'volumes');
    const begun = () => readdirSync(volumes, { recursive: true }).filter((name) => name.includes('.upload-'));
    await expect.poll(() => begun().length).toBeGreaterThanOrEqual(8);
    const other = await tollgate.post(SESSIONS, { user_id: 'b' });
    expect(await tollgate.get(`${SESSIONS}/${other.session_id}/mounts/files/items`)).toEqual({ items: [] });
    rest.resolve();
    expect((await Promise.all(uploads)).map(({ status }) => status)).toEqual(Array(33).fill(200));
    expect((await list()).items).toMatchObject([{ size: 1 }]);
  });

  test('an upload that passes the limit, or is named as a folder, changes nothing', async () => {
    const { put, list } = await start({ config: { limits: { workbench_file_bytes: 10 } } });
    await put('in/a.txt', 'kept');
    const pieces = ReadableStream.from([Buffer.from('12345678'), Buffer.from('12345678')]);
    expect([(await put('in/a.txt', pieces)).status, (await put('in', 'x')).status]).toEqual([413, 400]);
    expect((await list()).items).toMatchObject([{ mount_relative_path: 'in/a.txt', size: 4 }]);
  });
});
