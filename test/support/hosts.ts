import { once } from 'node:events';
import http from 'node:http';
import https from 'node:https';
import { text } from 'node:stream/consumers';
import { createEmulator } from 'emulate';
import { onTestFinished } from 'vitest';
import { certificateFor } from './test-ca.ts';

/** A loopback server that records what it gets. With a `name`, it speaks TLS as that host. */
export async function startHost(name, respond = (_request, response) => response.end('ok')) {
  const requests = [];
  async function handle(message, response) {
    const request = {
      method: message.method,
      url: message.url,
      headers: message.headers,
      body: await text(message),
    };
    requests.push(request);
    await respond(request, response);
  }
  const server = name ? https.createServer(await certificateFor(name), handle) : http.createServer(handle);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  const address = `127.0.0.1:${server.address().port}`;
  return { server, requests, address, connectTo: { [`${name}:443`]: address } };
}

/** Puts a plain HTTP server, which `target` tells `http.request` how to reach, behind TLS as the host `name`. */
export async function startTlsFront(name, target) {
  const server = https.createServer(await certificateFor(name), (message, response) => {
    const { method, url: path, headers } = message;
    const onward = http.request({ ...target, method, path, headers, agent: false }, (reply) => {
      response.writeHead(reply.statusCode, reply.headers).flushHeaders();
      reply.pipe(response);
    });
    response.on('close', () => onward.destroy());
    message.pipe(onward).on('error', () => response.destroy());
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return { connectTo: { [`${name}:443`]: `127.0.0.1:${server.address().port}` } };
}

export const GITHUB_TOKEN = 'ghp_realTokenOfTheConnectedUser0123456789';
export const OTHER_GITHUB_TOKEN = 'ghp_realTokenOfAnotherUser9876543210abcd';
export const REPO = { owner: 'mona', repo: 'shop' };

/** The GitHub of `emulate`, as api.github.com, behind a relay that records each request. */
export async function startGitHub(beforeRelay = async (_request, _response) => {}) {
  const emulator = await createEmulator({
    service: 'github',
    port: 0,
    seed: {
      // emulate takes any unknown token as its first user, so that one is a decoy.
      tokens: { [GITHUB_TOKEN]: { login: 'mona' }, [OTHER_GITHUB_TOKEN]: { login: 'hubot' } },
      github: {
        users: [{ login: 'decoy' }, { login: 'mona' }, { login: 'hubot' }],
        repos: [{ owner: 'mona', name: 'shop' }],
      },
    },
  });
  onTestFinished(() => emulator.close());
  const origin = emulator.url.replace('localhost', '127.0.0.1');

  const relay = await startHost('api.github.com', async (request, response) => {
    await beforeRelay(request, response);
    if (response.headersSent || response.destroyed) return;
    const { method, url, headers, body } = request;
    const reply = await fetch(origin + url, {
      method,
      headers: { authorization: headers.authorization, 'content-type': 'application/json' },
      body: body || undefined,
    });
    response.writeHead(reply.status, { 'content-type': 'application/json' }).end(await reply.text());
  });

  async function issues() {
    const headers = { authorization: `Bearer ${GITHUB_TOKEN}` };
    return (await fetch(`${origin}/repos/mona/shop/issues?per_page=100`, { headers })).json();
  }
  return { ...relay, issues };
}
