import { once } from 'node:events';
import { createServer } from 'node:http';
import { connect, createServer as createRawServer } from 'node:net';
import { request } from 'undici';
import { describe, expect, onTestFinished, test } from 'vitest';
import { outboundSchema } from '../../server/outbound-settings.ts';
import { Outbound } from './outbound.ts';

/** Nothing is ever dialled: the stub records the attempt and fails. */
function guard(addresses, settings = {}) {
  const seen = { lookups: [], dials: [] };
  const outbound = new Outbound(outboundSchema.parse(settings), {
    async resolve(host) {
      seen.lookups.push(host);
      return addresses.map((address) => ({ address, family: address.includes(':') ? 6 : 4 }));
    },
    async dial(checked, port) {
      seen.dials.push(`${checked.map(({ address }) => address)} ${port}`);
      throw Object.assign(new Error('stub'), { code: 'DIALLED' });
    },
  });
  onTestFinished(() => outbound.close());
  const attempt = (dispatcher, url = 'https://app.example') =>
    request(url, { dispatcher }).catch(({ code }) => code);
  return { outbound, attempt, ...seen };
}

test.each([
  '127.0.0.1',
  '0.0.0.0',
  '10.1.2.3',
  '172.16.0.1',
  '192.168.1.1',
  '169.254.169.254',
  '100.64.0.1',
  '224.0.0.1',
  '::1',
  '::',
  'fe80::1',
  'fd00::1',
  '::ffff:10.0.0.1',
  '::10.0.0.1',
  '::a00:1',
  '64:ff9b::a00:1',
  '2002:a00:1::',
  'not an address',
])('never dials a name that resolves to %s, even beside a public address', async (address) => {
  const { outbound, attempt, dials } = guard(['93.184.216.34', address]);
  expect(await attempt(outbound.named)).toBe('private_address');
  expect(dials).toEqual([]);
});

test('resolves once, and dials the addresses that it checked', async () => {
  const { outbound, attempt, lookups, dials } = guard(['93.184.216.34', '2606:2800:220:1::1']);
  expect(await attempt(outbound.publicOnly)).toBe('DIALLED');
  expect({ lookups, dials }).toEqual({
    lookups: ['app.example'],
    dials: ['93.184.216.34,2606:2800:220:1::1 443'],
  });
});

test('reaches a listed private host by its name and port, and never as a freely chosen host', async () => {
  const { outbound, attempt } = guard(['10.0.0.5'], { allow_private: ['git.corp.example:3000'] });
  expect(await attempt(outbound.named, 'http://git.corp.example:3000')).toBe('DIALLED');
  expect(await attempt(outbound.named, 'http://git.corp.example:3001')).toBe('private_address');
  expect(await attempt(outbound.publicOnly, 'http://git.corp.example:3000')).toBe('private_address');
});

test("trusts an operator's URL for that host alone", async () => {
  const { outbound, attempt } = guard(['10.0.0.5']);
  const dispatcher = outbound.trusting(new URL('https://github.corp.example/api/v3'));
  expect(await attempt(dispatcher, 'https://github.corp.example')).toBe('DIALLED');
  expect(await attempt(dispatcher, 'https://vault.corp.example')).toBe('private_address');
  expect(await attempt(outbound.named, 'https://github.corp.example')).toBe('private_address');
});

test('connect_to moves a host, which "*" then covers unless it is listed as private', async () => {
  const connect_to = { 'app.example:443': 'stand-in:8443', 'corp.example:443': 'stand-in:9443' };
  const { outbound, attempt, lookups, dials } = guard(['10.0.0.5'], {
    connect_to,
    allow_private: ['corp.example'],
  });
  expect(await attempt(outbound.publicOnly)).toBe('DIALLED');
  expect({ lookups, dials }).toEqual({ lookups: ['stand-in'], dials: ['10.0.0.5 8443'] });
  expect(await attempt(outbound.publicOnly, 'https://corp.example')).toBe('private_address');
});

describe("with the operator's proxy", () => {
  const ADDRESSES = { 'proxy.corp': '10.0.0.1', 'vault.corp': '10.0.0.5', 'app.example': '93.184.216.34' };

  /** Every dial ends at one loopback server, which is both the proxy and, inside a tunnel, the app. */
  async function behindProxy(login, settings) {
    const seen = { dials: [], connects: [] };
    const server = createServer((message, response) => response.end(message.headers.host));
    server.on('connect', ({ url, headers }, socket) => {
      seen.connects.push(url);
      if (headers['proxy-authorization'] !== `Basic ${btoa('me:p@ss')}`)
        socket.end('HTTP/1.1 407 No\r\n\r\n');
      else socket.write('HTTP/1.1 200 OK\r\n\r\n', () => server.emit('connection', socket));
    });
    await once(server.listen(0, '127.0.0.1'), 'listening');
    const outbound = new Outbound(
      outboundSchema.parse({ proxy: `http://${login}@proxy.corp:3128`, ...settings }),
      {
        resolve: async (host) => [{ address: ADDRESSES[host] ?? host, family: 4 }],
        async dial([{ address }], port) {
          seen.dials.push(`${address}:${port}`);
          return connect(server.address().port, '127.0.0.1');
        },
      },
    );
    onTestFinished(() => outbound.close().then(() => server.close()));
    const get = (dispatcher, url) =>
      request(url, { dispatcher }).then(
        ({ body }) => body.text(),
        ({ message }) => message,
      );
    return { outbound, get, ...seen };
  }

  test('asks it for the address that was checked, and never for a private one', async () => {
    const { outbound, get, dials, connects } = await behindProxy('me:p%40ss');
    expect(await get(outbound.publicOnly, 'http://app.example')).toBe('app.example');
    expect(await get(outbound.named, 'http://vault.corp')).toContain('is at a private address');
    expect({ dials, connects }).toEqual({ dials: ['10.0.0.1:3128'], connects: ['93.184.216.34:80'] });
  });

  test('goes past it to the hosts in no_proxy, and to this server itself', async () => {
    const settings = { allow_private: ['vault.corp'], no_proxy: ['*.corp'] };
    const { outbound, get, dials } = await behindProxy('me:p%40ss', settings);
    await get(outbound.named, 'http://vault.corp');
    await get(outbound.toSelf(), 'http://127.0.0.1:4700');
    expect(dials).toEqual(['10.0.0.5:80', '127.0.0.1:4700']);
  });

  test('says that it refused, without its password', async () => {
    const { outbound, get } = await behindProxy('me:wrong');
    const message = await get(outbound.named, 'http://app.example');
    expect(message).toMatch(/answered 407.*outbound\.proxy/);
    expect(message).not.toContain('wrong');
  });
});

test('a reply is whole although its reader pauses at its last bytes, and its host then hangs up', async () => {
  const host = createRawServer((socket) =>
    socket.once('data', () => socket.end('HTTP/1.1 200 OK\r\ncontent-length: 5\r\n\r\nwhole')),
  );
  await once(host.listen(0, '127.0.0.1'), 'listening');
  const outbound = new Outbound(outboundSchema.parse({}));
  onTestFinished(() => host.close() && outbound.close());
  const url = new URL(`http://127.0.0.1:${host.address().port}`);
  const hungUp = once(host, 'connection').then(([socket]) => once(socket, 'close'));
  const { body } = await request(url, { dispatcher: outbound.trusting(url), highWaterMark: 1 });
  body.on('error', () => {});
  await hungUp;
  expect(await body.text()).toBe('whole');
});
