import { once } from 'node:events';
import { createServer, request } from 'node:http';
import { onTestFinished } from 'vitest';
import { apiFor } from './api.ts';
import { startTollgate } from './server.ts';

/** Two servers on one database, `a` and `b`. `front` is their public address, which sends each request to the next. */
export async function startReplicas({ config, ...options } = {}) {
  const replicas = [];
  const passed = [];
  const balancer = createServer((message, response) => {
    const { method, url, headers } = message;
    const replica = replicas[passed.length % replicas.length];
    passed.push({ method, url, replica });
    const onward = request(replica.url + url, { method, headers, agent: false }, (reply) => {
      response.writeHead(reply.statusCode, reply.headers).flushHeaders();
      reply.on('error', () => response.destroy()).pipe(response);
    });
    response.on('close', () => onward.destroy());
    message.pipe(onward).on('error', () => response.destroy());
  });
  await once(balancer.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => balancer.close().closeAllConnections());

  const public_url = `http://127.0.0.1:${balancer.address().port}`;
  const settings = { ...options, config: { ...config, public_url } };
  const a = await startTollgate(settings);
  const b = await startTollgate({ ...settings, dataDir: a.dataDir });
  replicas.push(a, b);
  return {
    a,
    b,
    front: apiFor(public_url, a.key),
    /** How many replicas have had a request whose method and path match. */
    servedBy: (pattern) =>
      new Set(
        passed.filter(({ method, url }) => pattern.test(`${method} ${url}`)).map(({ replica }) => replica),
      ).size,
  };
}

/** Reads a stream of events in the background. */
export async function follow(api, path) {
  const { body } = await fetch(api.url + path, { headers: { authorization: `Bearer ${api.key}` } });
  const stream = { text: '', isOver: false };
  const sink = new WritableStream({
    write(bytes) {
      stream.text += Buffer.from(bytes);
    },
    close() {
      stream.isOver = true;
    },
  });
  body.pipeTo(sink).catch(() => {});
  return stream;
}
