import { connect } from 'node:net';
import { pipeline } from 'node:stream';
import { expect, test } from 'vitest';
import { startHost } from '../support/hosts.ts';
import { startTollgate } from '../support/server.ts';

const REAL = 'sk-the-real-value-0123456789';

/** A session behind an https:// proxy at localhost, whose certificate is for `name`. */
async function setUp(name) {
  const api = await startHost('api.example', ({ headers, body }, response) =>
    response.end(`${headers.authorization} ${body.length}`),
  );
  const [plain, proxy] = await Promise.all([startHost('tunnelled.example'), startHost(name)]);
  const logins = [];
  proxy.server.on('connect', ({ url, headers }, socket) => {
    logins.push(headers['proxy-authorization']);
    socket.write('HTTP/1.1 200 OK\r\n\r\n');
    pipeline(socket, connect(Number(url.split(':')[1]), '127.0.0.1'), socket, () => {});
  });
  const outbound = { proxy: `https://me:p%40ss@localhost:${proxy.server.address().port}` };
  const tollgate = await startTollgate({ hosts: [api, plain], config: { outbound } });
  await tollgate.post('/v1/secrets', { name: 'KEY', value: REAL, bindings: [{ host: 'api.example' }] });
  const network = { allow: ['tunnelled.example'], tunnel: ['tunnelled.example'] };
  return { api, logins, session: await tollgate.newSession({ secrets: ['KEY'], network }) };
}

test("opened and tunnelled connections both go through the operator's https:// proxy", async () => {
  const { api, logins, session } = await setUp('localhost');
  const { stdout } = await session.sh(`
    head -c 1000000 /dev/zero | curl -sS -T - -H "authorization: $KEY" https://api.example/
    curl -sS -w '\\n' https://tunnelled.example/`);
  expect(stdout).toMatch(/^tgph_\w+ 1000000ok\n$/);
  expect(api.requests[0].headers.authorization).toBe(REAL);
  expect(logins).toEqual(Array(2).fill(`Basic ${btoa('me:p@ss')}`));
});

test("a proxy with another host's certificate is not given the password", async () => {
  const { logins, session } = await setUp('impostor.example');
  expect(await session.curl('-H "authorization: $KEY" https://api.example/')).toMatchObject({
    status: 502,
    body: expect.stringMatching(/operator's proxy.*ERR_TLS_CERT_ALTNAME_INVALID/),
  });
  expect(logins).toEqual([]);
});
