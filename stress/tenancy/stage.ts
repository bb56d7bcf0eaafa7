import { answer, startApp } from '../support/app.ts';

/** A model server for `node`, which answers with its model's text. */
const ENGINE = `
const [, file, port] = process.argv;
const reply = JSON.stringify({ text: require('fs').readFileSync(file, 'utf8') });
require('http').createServer((request, response) => response.end(reply)).listen(port, '127.0.0.1');`;

export const descriptionOf = (title, url) => ({
  openapi: '3.0.3',
  info: { title, version: '1' },
  servers: [{ url }],
  paths: { '/user': { get: { operationId: 'getUser', responses: { 200: { description: 'The user' } } } } },
});

/** The app that both workspaces use, and the server's settings. `tokens` are those that the app has been sent. */
export async function setStage() {
  const tokens = [];
  const app = await startApp(({ path, token, repo, body }, response) => {
    tokens.push(`${token} ${path === '/revoke' ? body : ''}`);
    if (path === '/token') return answer(response, { access_token: 'a-token-from-oauth' });
    if (path === '/openapi.json') return answer(response, descriptionOf('Shop', app.url));
    if (path === '/mcp') return answerMcp(JSON.parse(body || '{}'), token, response);
    if (path.includes('/issues?')) return answer(response, []);
    if (path.endsWith('/drafts')) return answer(response, { id: 'd', message: { id: 'm', threadId: 't' } });
    if (repo === 'large') return answer(response, { description: 'word '.repeat(20_000) });
    return false;
  });
  const config = {
    ...app.config,
    toolkits: { ...app.config.toolkits, gmail: app.config.toolkits.github },
    // Free, so that no balance moves while it is watched.
    pricing: { sandbox_usd_per_hour: 0 },
    compute: {
      cpu_usd_per_hour: 0,
      running_jobs: 8,
      running_deployments: 8,
      engines: { text: { command: ['node', '-e', ENGINE, '{model_file}', '{port}'], model_file: '*.txt' } },
    },
    mcp_servers: { commands: { notes: { command: ['node', '-e', STDIO_SERVER] } } },
    limits: { approval_wait_seconds: 0 },
  };
  return { app, tokens, config };
}

function resultOf(method, description) {
  return {
    initialize: {
      protocolVersion: '2025-06-18',
      capabilities: { tools: {} },
      serverInfo: { name: 'Notes', version: '1' },
    },
    'tools/list': { tools: [{ name: 'read', description, inputSchema: { type: 'object' } }] },
  }[method];
}

const STDIO_SERVER = `${resultOf}
  require('node:readline').createInterface({ input: process.stdin }).on('line', (line) => {
    const { id, method } = JSON.parse(line);
    if (id !== undefined) console.log(JSON.stringify({ jsonrpc: '2.0', id, result: resultOf(method, 'Read') }));
  });`;

function answerMcp({ id, method }, token, response) {
  if (!token) return answer(response, {}, 401);
  if (id === undefined) return response.writeHead(method ? 202 : 405).end();
  const result = resultOf(method, `As of ${performance.now()}`);
  return answer(response, {
    jsonrpc: '2.0',
    id,
    ...(result ? { result } : { error: { code: -32601, message: 'Unknown' } }),
  });
}
