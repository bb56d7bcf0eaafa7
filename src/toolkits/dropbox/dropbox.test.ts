import { expect, test } from 'vitest';
import { BEARER, testEveryTool } from '../../../test/support/app-suite.ts';
import { mockApp } from '../../../test/support/rest-apps.ts';
import toolkit from './index.ts';

testEveryTool(toolkit, {
  hosts: ['api.dropboxapi.com', 'content.dropboxapi.com'],
  credential: BEARER,
  // Dropbox takes only the bytes of a file, so its other parts reach no request.
  fixed: { DROPBOX_UPLOAD_FILE: { content: { name: 'a.txt', content: 'hello' } } },
});

test('paths are written as Dropbox wants them', async () => {
  const dropbox = await mockApp(toolkit);
  await dropbox.run('list_files_in_folder', { path: '/' });
  expect(dropbox.sent().json()).toEqual({ path: '', limit: 100 });
  await dropbox.run('move_file_or_folder', { from_path: 'id:a4', to_path: 'Old/a b/' });
  expect(dropbox.sent().json()).toEqual({ from_path: 'id:a4', to_path: '/Old/a b' });
});

test('Dropbox files go up and come down whole, under any name', async () => {
  const dropbox = await mockApp(toolkit);
  await dropbox.run('upload_file', { path: '/é😀.txt', content: { name: 'a.txt', content: 'héllo' } });
  expect(dropbox.sent()).toMatchObject({
    url: '/2/files/upload',
    body: 'héllo',
    headers: {
      'content-type': 'application/octet-stream',
      'dropbox-api-arg': '{"path":"/\\u00e9\\ud83d\\ude00.txt"}',
    },
  });

  dropbox.answer('{"é": 1}');
  expect(await dropbox.see('read_file', { path: '/a.json' })).toMatchObject({
    content: '{"é": 1}',
    encoding: 'text',
  });
  dropbox.answer(Buffer.from([0xff, 0, 1]));
  expect(await dropbox.see('read_file', { path: '/a.bin' })).toMatchObject({
    content: '/wAB',
    encoding: 'base64',
    size: 3,
  });
});
