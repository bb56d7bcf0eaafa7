import { expect, test } from 'vitest';
import { description } from '../support/descriptions.ts';
import { startTollgate } from '../support/server.ts';

test('a description that needs too much memory is refused, and the next one is imported', async () => {
  const tollgate = await startTollgate({ config: { limits: { description_bytes: 12_000_000 } } });
  const upload = (file) => tollgate.call('POST', '/v1/toolkits/upload', file);
  expect((await upload(`openapi: 3.0.0\nx: [${'{a},'.repeat(2_900_000)}]`)).body.error).toMatchObject({
    code: 'invalid_description',
    message: expect.stringContaining('MB of memory'),
  });
  expect((await upload(description({ '/orders': { get: {} } }))).status).toBe(201);
});
