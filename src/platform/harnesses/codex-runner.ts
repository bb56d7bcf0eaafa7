// Runs in the sandbox, so it imports only from Node. It starts Codex and relays its requests to the model, because
// Codex has no limit on turns, and reports tokens only as a conversation's total and only for a run that succeeds.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, globSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import http, { type IncomingMessage, type ServerResponse } from 'node:http';
import https from 'node:https';
import { constants, homedir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { pipeline } from 'node:stream';

export interface RunnerOptions {
  command: [string, ...string[]];
  conversationId: string;
  /** Where Codex's settings say that the model is. */
  relay: { host: string; port: number };
  baseUrl: string;
  /** False for an endpoint other than OpenAI's, which may need no key. */
  needsKey: boolean;
  maxTurns: number | undefined;
}

const { command, conversationId, relay, baseUrl, needsKey, maxTurns }: RunnerOptions = JSON.parse(
  process.argv[2] ?? '',
);
const codexHome = join(homedir(), '.codex');
const threadFile = join(codexHome, `${conversationId}.thread`);
const key = process.env.OPENAI_API_KEY;
let turns = 0;

/** Adds a line of our own to those that Codex prints. */
function report(type: string, details?: object): void {
  console.log(JSON.stringify({ type: `tollgate.${type}`, ...details }));
}

function forward(request: IncomingMessage, response: ServerResponse): void {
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

/** An earlier run may have been stopped before Codex saved its thread. */
function resumeArguments(): string[] {
  const thread = existsSync(threadFile) ? readFileSync(threadFile, 'utf8') : '';
  const isSaved =
    /^[\w-]+$/.test(thread) && globSync(`sessions/**/*${thread}*`, { cwd: codexHome }).length > 0;
  return isSaved ? ['resume', thread] : [];
}

if (needsKey && !key) {
  report('key_rejected');
  process.exit(1);
}
mkdirSync(codexHome, { recursive: true });
await once(http.createServer(forward).listen(relay), 'listening');
const noProxy = [process.env.no_proxy, relay.host].filter(Boolean).join(',');
const codex = spawn(command[0], [...command.slice(1), ...resumeArguments(), '-'], {
  env: { ...process.env, CODEX_HOME: codexHome, NO_PROXY: noProxy, no_proxy: noProxy },
  stdio: ['inherit', 'pipe', 'inherit'],
});
createInterface(codex.stdout).on('line', (line) => {
  if (line.startsWith('{"type":"thread.started"')) writeFileSync(threadFile, JSON.parse(line).thread_id);
  console.log(line);
});
const [code, signal] = await once(codex, 'close');
process.stdout.write('', () => process.exit(code ?? 128 + constants.signals[signal as NodeJS.Signals]));
