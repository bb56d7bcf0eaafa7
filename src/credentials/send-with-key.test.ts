import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { Agent } from 'undici';
import { expect, onTestFinished, test } from 'vitest';
import { limitsSchema } from '../base/limits.ts';
import { Secret } from './secret.ts';
import { sendWithKey } from './send-with-key.ts';

const BODY = '{"token":"pasted-token-1234","region":"eu"}';

test.each([
  [200, '{"token":"[secret]","region":"eu"}'],
  [400, '{"token":"[secret]","region":"[secret]"}'],
])('sends the values, and scrubs them from a reply of status %i', async (status, echo) => {
  const received = [];
  const server = createServer(async (request, response) => {
    received.push(request.headers.authorization, await text(request));
    response.writeHead(status).end(JSON.stringify({ echoes: received }));
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const dispatcher = new Agent();
  onTestFinished(() => dispatcher.close().then(() => server.close()));

  const reply = await sendWithKey({
    method: 'POST',
    url: new URL(`http://127.0.0.1:${server.address().port}`),
    key: new Secret('key-of-the-operator'),
    body: { token: new Secret('pasted-token-1234'), region: new Secret('eu') },
    dispatcher,
    reply: { what: 'The reply', limits: limitsSchema.parse({}), limit: 'request_bytes' },
  });
  expect(received).toEqual(['Bearer key-of-the-operator', BODY]);
  expect(reply).toEqual({ status, json: { echoes: ['Bearer [secret]', echo] } });
});
