import { pipeline } from 'node:stream/promises';
import { brotliCompressSync, gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { DAY } from '../../src/base/clock.ts';
import { startHost } from '../support/hosts.ts';
import { manualClock, startTollgate } from '../support/server.ts';

const REAL = 'sk-the-real/value+0123456789';
const AUTH = '-H "authorization: Bearer $KEY"';

/** A session whose KEY is bound to api.example/v1, and that may also reach open.example. */
async function setUp(respond, { config, clock, allow = ['open.example'] } = {}) {
  const [api, open] = await Promise.all([startHost('api.example', respond), startHost('open.example')]);
  const tollgate = await startTollgate({ hosts: [api, open], config, clock });
  await tollgate.post('/v1/secrets', {
    name: 'KEY',
    value: `${REAL}\n`,
    bindings: [{ host: 'api.example', path: '/v1' }],
  });
  const session = await tollgate.newSession({ secrets: ['KEY'], network: { allow } });
  const placeholder = (await session.sh('printf %s $KEY')).stdout;
  return { tollgate, session, placeholder, api, open };
}

test('swaps the placeholder in its header alone, and sends the path and the body as they are', async () => {
  const { session, placeholder, api } = await setUp();
  expect(
    await session.curl(`${AUTH} -d "my key is $KEY" 'https://api.example/v1/@scope%2fname?a=%41'`),
  ).toMatchObject({ status: 200, body: 'ok' });
  expect(api.requests).toMatchObject([
    {
      method: 'POST',
      url: '/v1/@scope%2fname?a=%41',
      body: `my key is ${placeholder}`,
      headers: { host: 'api.example', authorization: `Bearer ${REAL}` },
    },
  ]);
});

test("curl's and Node's own ways of sending a key work with only the variables that we set", async () => {
  const { session, api } = await setUp();
  const { stdout } = await session.sh(`
    curl -sS --anyauth -u "git:$KEY" https://api.example/v1/repo
    node -e 'fetch("https://api.example/v1", { headers: { authorization: process.env.KEY } }).then((r) => r.text()).then(console.log)'`);
  expect(stdout).toBe('okok\n');
  expect(api.requests.map(({ headers }) => headers.authorization)).toEqual([
    `Basic ${btoa(`git:${REAL}`)}`,
    REAL,
  ]);
});

test('git reads a remote with a placeholder as its password, and can commit', async () => {
  const ref = `${'a'.repeat(40)}\trefs/heads/main\n`;
  const { session, api } = await setUp(({ url }, response) =>
    url.includes('info/refs') ? response.end(ref) : response.writeHead(404).end(),
  );
  const { stdout } = await session.sh(
    'git ls-remote "https://git:$KEY@api.example/v1/repo"; git init -q; git commit -qm One --allow-empty; git log --format=%an',
  );
  expect(stdout).toBe(`${ref}Agent\n`);
  expect(api.requests[0].headers.authorization).toBe(`Basic ${btoa(`git:${REAL}`)}`);
});

test('refuses in words, records it, and lets nothing through', async () => {
  const { session, api, open } = await setUp();
  const attempts = [
    [`${AUTH} https://open.example/v1`, 'placeholder_out_of_scope', 'tollgate secrets set KEY --host'],
    [`${AUTH} https://api.example/v2?private=1`, 'placeholder_out_of_scope', 'bound to api.example/v1'],
    ['https://closed.example/', 'host_not_allowed', 'add "closed.example" to network.allow'],
    ['http://closed.example:8080/', 'host_not_allowed', 'add "closed.example:8080" to network.allow'],
    [`${AUTH} -H 'host: open.example' https://api.example/v1`, 'host_mismatch', 'must agree'],
    [
      `--connect-to other.example:443:open.example:443 -H 'host: open.example' https://other.example/`,
      'host_mismatch',
      'names other.example',
    ],
    [`${AUTH} --path-as-is https://api.example/v1/../admin`, 'ambiguous_path', '".."'],
  ];
  for (const [args, code, words] of attempts) {
    const { status, refusal, body } = await session.curl(args);
    expect([status, refusal, JSON.parse(body).error], args).toEqual([
      403,
      code,
      { type: 'permission_error', code, message: expect.stringContaining(words), param: null },
    ]);
  }
  expect([...api.requests, ...open.requests]).toEqual([]);
  const recorded = await session.events('egress.refused');
  expect(recorded.map(({ data }) => data.code)).toEqual(attempts.map(([, code]) => code));
  expect(recorded[1].data).toMatchObject({ host: 'api.example', path: '/v2' });
});

test('a placeholder belongs to one session', async () => {
  const { tollgate, placeholder, api } = await setUp();
  const other = await tollgate.newSession({ secrets: ['KEY'] });
  expect((await other.curl(`-H 'authorization: Bearer ${placeholder}' https://api.example/v1`)).refusal).toBe(
    'placeholder_out_of_scope',
  );
  expect(api.requests).toEqual([]);
  expect((await other.curl(`${AUTH} https://api.example/v1`)).status).toBe(200);
});

test('rotating or deleting a secret takes effect in a process that is already running', async () => {
  const { tollgate, session, api } = await setUp(async ({ headers }, response) => {
    if (headers.authorization.endsWith(REAL)) {
      await tollgate.post('/v1/secrets', { name: 'KEY', value: 'the-second-value' });
    } else await tollgate.delete('/v1/secrets/KEY');
    response.end('ok ');
  });
  const { stdout } = await session.sh(`curl -s ${AUTH} https://api.example/v1/[1-3]`);
  expect(stdout).toMatch(/^ok ok .*placeholder_out_of_scope/);
  expect(api.requests.map(({ headers }) => headers.authorization)).toEqual([
    `Bearer ${REAL}`,
    'Bearer the-second-value',
  ]);
});

test('turns an echoed value back into its placeholder, in headers and in any encoding', async () => {
  const encoders = { identity: Buffer.from, gzip: gzipSync, br: brotliCompressSync };
  const { session, placeholder, api } = await setUp(({ url, headers }, response) => {
    const encoding = url.split('/')[2];
    const body = (encoders[encoding] ?? Buffer.from)(`${headers.authorization} ${encodeURIComponent(REAL)}`);
    response
      .writeHead(200, {
        'content-encoding': encoding,
        'content-length': body.length,
        'x-echo': headers.authorization,
      })
      .end(body);
  });
  for (const encoding of Object.keys(encoders)) {
    expect(
      await session.curl(`--compressed ${AUTH} https://api.example/v1/${encoding}`),
      encoding,
    ).toMatchObject({
      body: `Bearer ${placeholder} ${placeholder}`,
      headers: { 'x-echo': [`Bearer ${placeholder}`] },
    });
  }
  expect(api.requests[0].headers['accept-encoding']).toBe('gzip');
  const unreadable = await session.curl(`${AUTH} https://api.example/v1/rot13`);
  expect(unreadable.status).toBe(502);
  expect(JSON.stringify(unreadable)).not.toContain('sk-the-real');
});

test("a value gets out neither as a header's name nor in another charset", async () => {
  const { tollgate, session } = await setUp(({ url, headers }, response) => {
    if (url === '/v1/name') return response.writeHead(200, { [`x-${headers.authorization}`]: '1' }).end();
    response.setHeader('content-type', 'text/plain;charset=UTF-16LE').end(headers.authorization, 'utf16le');
  });
  await tollgate.post('/v1/secrets', { name: 'KEY', value: 'In-Both-Cases' });
  const { stdout } = await session.sh(
    `curl -si -H "authorization: $KEY" 'https://api.example/v1/{name,charset}' | tr -d '\\0'`,
  );
  expect(stdout).toMatch(/200 OK.*502 Bad.*Ask for UTF-8/s);
  expect(stdout).not.toMatch(/in-both-cases/i);
});

test("a host and a sandbox together cannot tell a right guess at a value's start from a wrong one", async () => {
  const host = await startHost(undefined, ({ url }, response) =>
    response.write(`guess ${url.slice(1)}`, () => response.end('\n')),
  );
  const { session } = await setUp(undefined, {
    allow: [host.address],
    config: { outbound: { allow_private: [host.address] } },
  });
  const chunksFor = async (guess) =>
    (await session.curl(`--raw http://${host.address}/${guess}`)).body.replace(guess, 'GUESS');
  expect(await chunksFor('sk-t')).toBe(await chunksFor('sk-x'));
});

test('drops trailers, and scrubs a body that is compressed for the transfer alone', async () => {
  const { session, placeholder } = await setUp((_request, response) => {
    response.writeHead(200, { 'transfer-encoding': 'gzip, chunked', trailer: 'x-echo' });
    response.addTrailers({ 'x-echo': REAL });
    response.end(gzipSync(REAL));
  });
  const { stdout } = await session.sh(`curl -sS --raw -i ${AUTH} https://api.example/v1`);
  expect(stdout).toContain(`\r\n${placeholder}\r\n0\r\n\r\n`);
  expect(stdout).not.toContain('sk-the-real');
});

test('scrubs the value from before a rotation for a day, and then forgets it', async () => {
  const clock = manualClock();
  const { tollgate, session, placeholder } = await setUp((_request, response) => response.end(REAL), {
    clock,
  });
  const echoed = async () => (await session.curl(`${AUTH} https://api.example/v1`)).body;
  for (const value of ['the-second-value', 'the-third-value']) {
    await tollgate.post('/v1/secrets', { name: 'KEY', value });
  }
  expect(await echoed()).toBe(placeholder);
  await tollgate.post('/v1/secrets', { name: 'KEY', value: 'the-fourth-value' });
  clock.advance(DAY);
  const later = await tollgate.newSession({ secrets: ['KEY'] });
  await expect
    .poll(async () => (await later.curl(`${AUTH} https://api.example/v1`)).body, { interval: 100 })
    .toBe(REAL);
});

test('gives a placeholder the prefix and the length that its secret declares, or that its name calls for', async () => {
  const { tollgate, api } = await setUp();
  const set = (name, placeholder) => tollgate.call('POST', '/v1/secrets', { name, value: REAL, placeholder });
  await set('KEY', { prefix: 'acme_', length: 32 });
  await set('KEY');
  await set('GITHUB_TOKEN');
  expect((await set('KEY', { prefix: 'acme_', length: 24 })).body.error.message).toBe(
    'placeholder.length must leave at least 20 characters after the prefix.',
  );
  const session = await tollgate.newSession({ secrets: ['KEY', 'GITHUB_TOKEN'], network: { allow: ['*'] } });
  expect((await session.sh('echo $KEY $GITHUB_TOKEN')).stdout).toMatch(
    /^acme_[a-z\d]{27} gho_[a-z\d]{36}\n$/,
  );
  expect((await session.curl(`${AUTH} https://open.example/`)).refusal).toBe('placeholder_out_of_scope');
  await session.curl('-u "git:$KEY" https://api.example/v1');
  expect(api.requests[0].headers.authorization).toBe(`Basic ${btoa(`git:${REAL}`)}`);
});

test('scrubs a short value from the reply to its own request, and leaves other replies alone', async () => {
  const { tollgate, session, placeholder } = await setUp(
    ({ headers }, response) => response.end(`hunter2 ${headers.authorization}`),
    { allow: ['api.example'] },
  );
  await tollgate.post('/v1/secrets', { name: 'KEY', value: 'hunter2' });
  expect((await session.curl('-u "me:$KEY" https://api.example/v1')).body).toBe(
    `${placeholder} Basic bWU6${placeholder}g==`,
  );
  expect((await session.curl('https://api.example/v1')).body).toBe('hunter2 undefined');
});

test('passes on the bytes of a header as they are, and replies that have no body', async () => {
  const { session } = await setUp(({ url }, response) =>
    response
      .writeHead(Number(url.slice(-3)), { 'x-name': Buffer.from('é').toString('latin1') })
      .end(Buffer.from('body')),
  );
  const { stdout } = await session.sh(
    `curl -sS -w '%{http_code} %header{x-name}\\n' ${AUTH} 'https://api.example/v1/{200,204}'; curl -sSI --suppress-connect-headers ${AUTH} https://api.example/v1/200 | head -n 1`,
  );
  expect(stdout).toBe('body200 é\n204 é\nHTTP/1.1 200 OK\r\n');
});

test('counts requests that are pipelined on one connection against the limit', async () => {
  const host = await startHost(undefined, (_request, response) => setTimeout(() => response.end(), 100));
  const { session } = await setUp(undefined, {
    allow: [host.address],
    config: { limits: { sandbox_connections: 2 }, outbound: { allow_private: [host.address] } },
  });
  const request = `GET http://${host.address}/ HTTP/1.1\r\nhost: ${host.address}\r\n`;
  const stdin = `${`${request}\r\n`.repeat(3)}${request}connection: close\r\n\r\n`;
  const { stdout } = await session.sh(
    'cat > requests; exec 7<>/dev/tcp/127.0.0.1/3128; cat requests >&7; cat <&7',
    { stdin },
  );
  expect(stdout.match(/(?<=HTTP\/1.1 )\d+/g)).toEqual(['200', '200', '429', '429']);
});

test('streams: the sandbox reads one event before the next is sent, and a split value is still caught', async () => {
  const next = Promise.withResolvers();
  const { session, placeholder } = await setUp(async (_request, response) => {
    response
      .writeHead(200, { 'content-type': 'text/event-stream' })
      .write(`data: one\n\ndata: ${REAL.slice(0, 9)}`);
    await next.promise;
    response.end(`${REAL.slice(9)}\n\n`);
  });
  const run = await session.start(`curl -sN ${AUTH} https://api.example/v1`);
  await session.untilSaid('data: one');
  next.resolve();
  expect((await session.finished(run)).output).toBe(`data: one\n\ndata: ${placeholder}`);
});

test('carries large bodies both ways, and tells the client of a reply that was cut', async () => {
  const { session } = await setUp(({ url, body }, response) => {
    if (url === '/v1/cut') response.write('part', () => response.destroy());
    else response.end(body);
  });
  const { stdout } = await session.sh(`
    seq 1000000 > sent; curl -sS ${AUTH} -T sent https://api.example/v1/echo | cmp - sent && echo same
    curl -s -o /dev/null ${AUTH} https://api.example/v1/cut || echo cut`);
  expect(stdout).toBe('same\ncut\n');
});

test('reads from a host no faster than the sandbox does, and hangs up when the sandbox does', async () => {
  const megabyte = Buffer.alloc(2 ** 20, 'x');
  const sent = Promise.withResolvers();
  const { session } = await setUp(async (_request, response) => {
    let megabytes = 0;
    const endless = function* () {
      for (; megabytes < 500; megabytes++) yield megabyte;
    };
    await pipeline(endless, response).catch(() => {});
    sent.resolve(megabytes);
  });
  await session.sh(`curl -s ${AUTH} https://api.example/v1 | { head -c 1; sleep 1; }`);
  expect(await sent.promise).toBeLessThan(50);
});

test("a sandbox's open requests share one allowance of the server's memory, and give it back", async () => {
  const open = [];
  const { session } = await setUp(
    ({ url }, response) => {
      open.push(response.writeHead(200, { 'content-encoding': 'br' }));
      response.flushHeaders();
      if (url === '/v1/after') response.end(brotliCompressSync('ok'));
      if (url !== '/v1/last') return;
      response.on('close', () => {
        for (const each of open) each.end(brotliCompressSync('ok'));
      });
    },
    { config: { limits: { request_bytes: 2 ** 20, app_reply_bytes: 2 ** 20 } } },
  );
  const { stdout } = await session.sh(`
    for n in 1 2; do curl -sN -D head$n -o /dev/null ${AUTH} https://api.example/v1 & done
    until [ $(cat head* | grep -c '200 OK') = 2 ]; do sleep 0.02; done
    curl -s ${AUTH} https://api.example/v1/last; wait; echo
    curl -s ${AUTH} https://api.example/v1/after`);
  expect(stdout).toMatch(/too_many_connections.*32 MB of the proxy's memory.*\nok$/);
});

test('delivers all of a reply that ends by closing, to a slow reader', async () => {
  const { session } = await setUp((_request, { socket }) =>
    socket.end(`HTTP/1.1 200 OK\r\nconnection: close\r\n\r\n${'x'.repeat(3_000_000)}`),
  );
  const { stdout } = await session.sh(`curl -sS ${AUTH} https://api.example/v1 | { sleep 0.3; wc -c; }`);
  expect(stdout).toBe('3000000\n');
});

test('outlives hosts and clients that break off or break the rules', async () => {
  const { tollgate, session, api } = await setUp();
  const raw = {
    early: 'HTTP/1.1 413 No\r\ncontent-length: 2\r\n\r\nno',
    hints: 'HTTP/1.1 103 Hints\r\n\r\nHTTP/1.1 200 OK\r\ncontent-length: 2\r\n\r\nok',
    nonsense: `${REAL}\r\n\r\n`,
    unasked: 'HTTP/1.1 101 OK\r\nconnection: upgrade\r\nupgrade: websocket\r\n\r\n',
    damaged: 'HTTP/1.1 200 OK\r\ncontent-encoding: gzip\r\ncontent-length: 4\r\n\r\nabcd',
    unfinished: 'HTTP/1.1 200 OK\r\ncontent-encoding: gzip\r\ncontent-length: 1\r\n\r\n\x1f',
    empty: 'HTTP/1.1 200 OK\r\ncontent-encoding: gzip\r\n\r\n',
    short: 'HTTP/1.1 200 OK\r\ncontent-length: 4\r\n\r\n',
  };
  api.server.removeAllListeners('request').on('request', (message) => {
    const reply = raw[message.resume().url.slice('/v1/'.length)];
    if (reply) message.socket.end(reply);
  });
  const { stdout } = await session.sh(`
    try() { curl -s -o /dev/null -w '%{http_code}' ${AUTH} "$@" && echo || echo ' cut'; }
    truncate -s 20M large
    try -T large https://api.example/v1/early
    for reply in hints empty nonsense unasked damaged unfinished short; do try https://api.example/v1/$reply; done
    try -T large --limit-rate 1M --max-time 0.3 -H expect: https://api.example/v1/abandoned
    try https://api.example/v1/hints`);
  expect(stdout).toMatch(/^413\n200\n200\n502\n502\n(\d+ cut\n){4}200\n$/);
  expect((await session.curl(`${AUTH} https://api.example/v1/nonsense`)).body).toContain('valid HTTP');
  expect(tollgate.logs.join()).not.toMatch(/unexpected|sk-the-real/);
});

test('relays a redirect without following it', async () => {
  const { session, open } = await setUp((_request, response) =>
    response.writeHead(307, { location: 'https://open.example/' }).end(),
  );
  expect(await session.curl(`${AUTH} https://api.example/v1`)).toMatchObject({
    status: 307,
    headers: { location: ['https://open.example/'] },
  });
  expect((await session.curl(`--location-trusted ${AUTH} https://api.example/v1`)).refusal).toBe(
    'placeholder_out_of_scope',
  );
  expect(open.requests).toEqual([]);
});

test("sends nothing to a server whose certificate is another host's", async () => {
  const impostor = await startHost('impostor.example');
  const { session } = await setUp(undefined, {
    config: { outbound: { connect_to: { 'api.example:443': impostor.address } } },
  });
  expect(await session.curl(`${AUTH} -d x https://api.example/v1`)).toMatchObject({
    status: 502,
    body: expect.stringContaining('ERR_TLS_CERT_ALTNAME_INVALID'),
  });
  expect(impostor.requests).toEqual([]);
});

test('reaches a private host only if both the operator and the environment name it', async () => {
  const [listed, unlisted] = await Promise.all([startHost(), startHost()]);
  const config = { outbound: { allow_private: [listed.address] } };
  const { tollgate, session } = await setUp(undefined, { config, allow: [listed.address, unlisted.address] });
  expect(await session.curl(`http://${listed.address}/`)).toMatchObject({ status: 200, body: 'ok' });
  expect(
    (await session.sh(`node -e 'fetch("http://${listed.address}/").then((r) => r.text()).then(console.log)'`))
      .stdout,
  ).toBe('ok\n');
  expect((await session.curl(`http://${unlisted.address}/`)).refusal).toBe('private_address');

  const anyHost = await tollgate.newSession({ network: { allow: ['*'] } });
  expect((await anyHost.curl('https://open.example/')).status).toBe(200);
  expect((await anyHost.curl(`--noproxy '' http://${listed.address}/`)).refusal).toBe('private_address');
  expect([listed.requests.length, unlisted.requests.length]).toEqual([2, 0]);
});

test('an agent reaches a server of its own on localhost', async () => {
  const { session } = await setUp();
  const script = `require("http").createServer((_, r) => r.end("mine")).listen(8000, "127.0.0.1", () => require("child_process").exec("curl -s 127.0.0.1:8000", (_, out) => { console.log(out); process.exit(); }))`;
  expect((await session.sh(`node -e '${script}'`)).stdout).toBe('mine\n');
});

test('refuses connections past the limit, and takes them again when others close', async () => {
  const { session } = await setUp(undefined, { config: { limits: { sandbox_connections: 2 } } });
  const { stdout } = await session.sh(
    `
    hold() { printf 'CONNECT open.example:443 HTTP/1.1\\r\\n\\r\\n' >&$1; head -n 1 <&$1; }
    exec 7<>/dev/tcp/127.0.0.1/3128 8<>/dev/tcp/127.0.0.1/3128; hold 7; hold 8
    cat < /dev/tcp/127.0.0.1/3128; exec 7>&- 8>&-
    until curl -s https://open.example/; do sleep 0.1; done`,
    { timeout_seconds: 20 },
  );
  expect(stdout).toMatch(/^(HTTP\/1.1 200 .*\r\n){2}HTTP\/1.1 429 .*limits\.sandbox_connections.*ok$/s);
});
