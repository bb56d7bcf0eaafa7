// Relays Codex's requests to the model, because Codex has no limit on turns, and reports tokens only as a
// conversation's total and only for a run that succeeds.
import { once } from 'node:events';
import http, { type IncomingMessage, type ServerResponse } from 'node:http';
import https from 'node:https';
import { createInterface } from 'node:readline';
import { pipeline } from 'node:stream';

export interface RelayOptions {
  /** Where Codex's settings say that the model is. */
  relay: { host: string; port: number };
  baseUrl: string;
  maxTurns: number | undefined;
}

const key = process.env.OPENAI_API_KEY;
let turns = 0;

export async function startRelay(options: RelayOptions): Promise<void> {
  const server = http.createServer((request, response) => forward(options, request, response));
  await once(server.listen(options.relay), 'listening');
}

/** Adds a line of our own to those that Codex prints. */
export function report(type: string, details?: object): void {
  console.log(JSON.stringify({ type: `tollgate.${type}`, ...details }));
}

function forward(
  { baseUrl, maxTurns }: RelayOptions,
  request: IncomingMessage,
  response: ServerResponse,
): void {
  function refuse(status: number, message: string): void {
    if (response.headersSent) response.destroy();
    else response.writeHead(status).end(JSON.stringify({ error: { message } }));
  }
  const isTurn = request.url === '/responses';
  if (isTurn && turns === maxTurns) {
    report('max_turns');
    refuse(400, 'The run has no turn left.');
    return;
  }
  if (isTurn) turns++;

  const url = new URL(baseUrl);
  url.pathname = url.pathname.replace(/\/+$/, '') + request.url?.split('?')[0];
  const { host: _, 'accept-encoding': __, ...headers } = request.headers;
  if (key) headers.authorization = `Bearer ${key}`;

  const upstream = (url.protocol === 'https:' ? https : http).request(url, {
    method: request.method,
    headers,
  });
  upstream.on('response', (reply) => {
    const status = reply.statusCode ?? 502;
    if (isTurn && status >= 400) turns--;
    if (isTurn && status === 401) report('key_rejected');
    if (isTurn)
      createInterface(reply)
        .on('line', reportUsage)
        .on('error', () => {});
    pipeline(reply, response.writeHead(status, reply.headers), () => {});
  });
  upstream.on('error', (error) => {
    if (isTurn && !response.headersSent) turns--;
    refuse(502, error.message);
  });
  request.pipe(upstream);
}

function reportUsage(line: string): void {
  if (!line.startsWith('data:') || !line.includes('"usage"')) return;
  try {
    const { type, response } = JSON.parse(line.slice('data:'.length));
    if (/^response\.(completed|incomplete|failed)$/.test(type)) report('usage', { usage: response.usage });
  } catch {
    // Codex gets the same line, and says what is wrong with it.
  }
}
