// A real server, and one loopback stand-in for every host that the descriptions name.

import { once } from 'node:events';
import { mkdtemp, rm } from 'node:fs/promises';
import http from 'node:http';
import https from 'node:https';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { createSecureContext, setDefaultCACertificates } from 'node:tls';
import { createLog } from '../../src/base/log.ts';
import { parseConfig } from '../../src/server/config.ts';
import { startServer } from '../../src/server/server.ts';
import { certificateFor, TEST_CA } from '../../test/support/test-ca.ts';

const KEY = 'the-operator-key-of-this-check';

/** Tollgate's connections to `origins` go to the stand-in, which adds each request to `requests`. */
export async function startStage(origins) {
  await using cleanUp = new AsyncDisposableStack();
  const requests = [];
  const record = (protocol) => async (message, response) => {
    const { method, headers } = message;
    const url = new URL(`${protocol}//${headers.host}${message.url}`);
    requests.push({ method, url, headers, body: await text(message) });
    response.writeHead(200, { 'content-type': 'application/json' }).end('{}');
  };
  const SNICallback = async (name, done) => done(null, createSecureContext(await certificateFor(name)));
  const standIns = {
    'https:': https.createServer({ SNICallback }, record('https:')),
    'http:': http.createServer(record('http:')),
  };
  for (const standIn of Object.values(standIns)) {
    await once(standIn.listen(0, '127.0.0.1'), 'listening');
    cleanUp.defer(() => standIn.close().closeAllConnections());
  }
  const routes = origins.map((origin) => {
    const { protocol, hostname, port } = new URL(origin);
    return [
      `${hostname}:${port || (protocol === 'https:' ? 443 : 80)}`,
      `127.0.0.1:${standIns[protocol].address().port}`,
    ];
  });

  setDefaultCACertificates([TEST_CA]);
  const dataDir = await mkdtemp(join(tmpdir(), 'tollgate-check-'));
  cleanUp.defer(() => rm(dataDir, { recursive: true, force: true }));
  const server = await startServer({
    host: '127.0.0.1',
    port: 0,
    dataDir,
    config: parseConfig({ outbound: { connect_to: Object.fromEntries(routes) } }),
    variables: { TOLLGATE_API_KEY: KEY },
    log: createLog('error', process.stderr),
  });
  cleanUp.defer(() => server.close());

  /** Throws the server's message if it refuses. */
  async function api(method, path, body) {
    const reply = await fetch(server.url + path, {
      method,
      headers: { authorization: `Bearer ${KEY}` },
      body: body instanceof Uint8Array ? body : JSON.stringify(body),
    });
    const answer = await reply.json();
    if (!reply.ok) throw new Error(answer.error.message);
    return answer;
  }
  const owned = cleanUp.move();
  return { api, requests, [Symbol.asyncDispose]: () => owned.disposeAsync() };
}
