import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { createSecureServer } from 'node:http2';
import { describe, expect, onTestFinished, test } from 'vitest';
import { startHost } from '../support/hosts.ts';
import { startTollgate } from '../support/server.ts';
import { certificateFor } from '../support/test-ca.ts';

const REAL = 'sk-the-real-value-0123456789';
const UPGRADE = `-H 'connection: upgrade' -H 'upgrade: websocket'`;

describe('a WebSocket', () => {
  const frame = (firstByte, text) => Buffer.concat([Buffer.of(firstByte, text.length), Buffer.from(text)]);

  /** The server answers the first frame that it gets with `frames`, and then closes. */
  async function setUp(frames, environment) {
    const host = await startHost('api.example');
    const handshakes = [];
    host.server.on('upgrade', async ({ url, headers }, socket) => {
      handshakes.push(headers);
      socket.on('error', () => {});
      if (url !== '/live') return socket.end(`HTTP/1.1 404 Not Found\r\n\r\nno ${headers.authorization}`);
      const accept = createHash('sha1')
        .update(`${headers['sec-websocket-key']}258EAFA5-E914-47DA-95CA-C5AB0DC85B11`)
        .digest('base64');
      socket.write(
        `HTTP/1.1 101 OK\r\nconnection: upgrade\r\nupgrade: websocket\r\nsec-websocket-accept: ${accept}\r\n\r\n`,
      );
      await once(socket, 'data');
      socket.end(Buffer.concat([...frames, frame(0x88, '')]));
    });
    const tollgate = await startTollgate({ hosts: [host] });
    await tollgate.post('/v1/secrets', { name: 'KEY', value: REAL, bindings: [{ host: 'api.example' }] });
    const session = await tollgate.newSession({ secrets: ['KEY'], ...environment });
    const client = `
      const socket = new WebSocket("wss://api.example/live", { headers: { authorization: process.env.KEY } });
      socket.onopen = () => socket.send("hello");
      socket.onmessage = ({ data }) => console.log(data.replaceAll(process.env.KEY, "PLACEHOLDER").replace(/x+/, (run) => run.length));`;
    const listen = async () => (await session.sh(`node -e '${client}'`)).stdout;
    return { session, handshakes, listen };
  }

  test('gets the real value in its handshake, and has it scrubbed from messages however they are framed', async () => {
    const long = Buffer.from(`${'x'.repeat(256 * 1024 - 5)}${REAL}`);
    const longHead = Buffer.of(0x81, 127, 0, 0, 0, 0, 0, 0, 0, 0);
    longHead.writeUInt32BE(long.length, 6);
    const { handshakes, listen } = await setUp([
      frame(0x81, `whole ${REAL}`),
      ...[frame(0x01, `split ${REAL.slice(0, 9)}`), frame(0x89, 'ping'), frame(0x80, REAL.slice(9))],
      frame(0x81, 'only the start: sk-the'),
      ...[longHead, long],
    ]);
    expect(await listen()).toBe(
      'whole PLACEHOLDER\nsplit PLACEHOLDER\nonly the start: sk-the\n262139PLACEHOLDER\n',
    );
    expect(handshakes[0].authorization).toBe(REAL);
    expect(handshakes[0]).not.toHaveProperty('sec-websocket-extensions');
  });

  test('is judged like any request, relays a refusal of its host, and never goes to an MCP host', async () => {
    const { session, handshakes } = await setUp([]);
    expect((await session.curl(`${UPGRADE} https://closed.example/live`)).refusal).toBe('host_not_allowed');
    expect(await session.curl(`${UPGRADE} -H "authorization: $KEY" https://api.example/gone`)).toMatchObject({
      status: 404,
      body: expect.stringMatching(/^no tgph_/),
    });
    const otherProtocol = `-H 'connection: upgrade' -H 'upgrade: h2c' -H "authorization: $KEY"`;
    expect((await session.curl(`${otherProtocol} https://api.example/live`)).body).toBe('ok');
    expect(handshakes).toHaveLength(1);

    const withMcp = await setUp([], { mcp_servers: [{ name: 'docs', url: 'https://api.example/mcp' }] });
    const reply = await withMcp.session.curl(`${UPGRADE} -H "authorization: $KEY" https://api.example/live`);
    expect([reply.refusal, withMcp.handshakes]).toEqual(['upgrade_not_allowed', []]);
  });
});

test('a tunnelled host speaks HTTP/2 under its own certificate, and is no way to another site or a private address', async () => {
  const requests = [];
  const server = createSecureServer(await certificateFor('grpc.example'), (request, response) => {
    requests.push(request.url);
    request.pipe(response);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  const address = `127.0.0.1:${server.address().port}`;
  const tollgate = await startTollgate({ hosts: [{ connectTo: { 'grpc.example:443': address } }] });
  const session = await tollgate.newSession({ network: { allow: ['*'], tunnel: ['grpc.example', address] } });

  const { stdout, stderr } = await session.sh(`
    seq 300000 > sent
    curl -sS --http2 -w '%{stderr}%{http_version} %{certs}' -T sent https://grpc.example/echo | cmp - sent && echo same
    curl -sk --connect-to other.example:443:grpc.example:443 https://other.example/fronted || echo cut
    curl -s --noproxy '' -w '%{http_connect}' https://${address}/private`);
  expect(stdout).toBe('same\ncut\n403');
  expect(stderr).toMatch(/^2 .*Issuer:CN ?= ?Test CA/s);
  expect(requests).toEqual(['/echo']);
  const { data } = await tollgate.get(`${session.path}/egress`);
  expect(data.map(({ method, host, code }) => [method, host, code])).toEqual([
    ['CONNECT', 'grpc.example', null],
    ['CONNECT', 'grpc.example', null],
    ['CONNECT', 'grpc.example', 'host_mismatch'],
    ['CONNECT', '127.0.0.1', 'private_address'],
  ]);
});
