import { GITHUB_TOKEN, REPO, startGitHub, startHost } from './hosts.ts';
import { startTollgate } from './server.ts';

export const READ = { tool_slug: 'GITHUB_GET_A_REPOSITORY', arguments: REPO };
export const CREATE = { tool_slug: 'GITHUB_CREATE_AN_ISSUE', arguments: { ...REPO, title: 'Broken' } };
export const COMPOSIO_KEY = 'ak_the-operators-key-at-composio';

const HOST = 'backend.composio.dev';

export const batch = (tools) => ['COMPOSIO_MULTI_EXECUTE_TOOL', { tools }];

/**
 * A server on the hosted backend, with one GitHub account. A second server stands in for Composio, behind a relay.
 * `composio.fault` may answer a request in its place, and `composio.rewrite` may change its JSON.
 */
export async function startHosted({ clock, config } = {}) {
  const github = await startGitHub();
  const service = await startTollgate({
    hosts: [github],
    config: { public_url: `https://${HOST}` },
    variables: { TOLLGATE_API_KEY: COMPOSIO_KEY },
  });
  const composio = await startHost(HOST, async (request, response) => {
    await composio.fault?.(request, response);
    if (response.headersSent || response.destroyed) return;
    const { method, url, headers, body } = request;
    const onward = {
      'x-api-key': headers['x-api-key'],
      accept: headers.accept ?? '*/*',
      'x-forwarded-host': HOST,
    };
    const reply = await fetch(service.url + url, {
      method,
      headers: { ...onward, 'content-type': 'application/json' },
      body: body || undefined,
    });
    const type = reply.headers.get('content-type') ?? 'text/plain';
    const isRewritten = composio.rewrite && type.includes('json');
    const text = isRewritten ? JSON.stringify(composio.rewrite(await reply.json())) : await reply.text();
    response.writeHead(reply.status, { 'content-type': type }).end(text);
  });

  const options = { clock, hosts: [composio], variables: { COMPOSIO_API_KEY: COMPOSIO_KEY } };
  const tollgate = await startTollgate({
    ...options,
    config: { ...config, composio: { backend: 'hosted' } },
  });
  const account = await tollgate.post('/v1/integrations/composio/github/connect', { token: GITHUB_TOKEN });
  const restart = (changes) => startTollgate({ ...options, dataDir: tollgate.dataDir, ...changes });
  return { tollgate, service: service.as(COMPOSIO_KEY), composio, github, account, restart };
}

const POST_ALL = `
  const { url, headers } = require(process.env.HOME + "/.mcp.json").mcpServers.composio;
  const accept = "application/json, text/event-stream";
  const post = (body) => fetch(url, { method: "POST", headers: { ...headers, accept }, body }).then((reply) => reply.text());
  Promise.all(JSON.parse(fs.readFileSync(0)).map(post)).then((texts) => console.log(JSON.stringify(texts)));`;

/** Sends MCP messages from the sandbox, all at once. Gives each result's envelope, or else the reply as it is. */
export async function postMessages(session, messages) {
  const stdin = JSON.stringify(messages.map((message) => JSON.stringify(message)));
  const { stdout } = await session.sh(`node -e '${POST_ALL}'`, { stdin });
  return JSON.parse(stdout).map((text) => {
    const reply = JSON.parse(/^data: (.*)/m.exec(text)?.[1] ?? text);
    return reply.result ? JSON.parse(reply.result.content[0].text) : reply;
  });
}

export const toolCall = ([name, args]) => ({
  jsonrpc: '2.0',
  id: 1,
  method: 'tools/call',
  params: { name, arguments: args },
});

export const callTools = (session, calls) => postMessages(session, calls.map(toolCall));
