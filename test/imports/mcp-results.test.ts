import { describe, expect, test } from 'vitest';
import { startHost } from '../support/hosts.ts';
import { connect, runTool } from '../support/imports.ts';
import { connectMcp } from '../support/mcp.ts';
import { png, WAV } from '../support/pictures.ts';
import { recordedLines } from '../support/recorded-calls.ts';
import { startStreaming } from '../support/remote-mcp.ts';
import { startTollgate } from '../support/server.ts';
import { useLink, VENDOR } from '../support/vendor-mcp.ts';

const TOKEN = 'the-token-of-the-live-server';
const BATCH = 'COMPOSIO_MULTI_EXECUTE_TOOL';
const text = (value) => ({ type: 'text', text: value });
const image = (data, mimeType = 'image/png') => ({ type: 'image', data, mimeType });
const batchOf = (...slugs) => ({
  name: BATCH,
  arguments: { tools: slugs.map((tool_slug) => ({ tool_slug })) },
});

async function importLive(tools, path, { hosts = [], config, ...options } = {}) {
  const live = await startStreaming(tools, options);
  const tollgate = await startTollgate({ hosts: [live, ...hosts], config });
  await tollgate.post('/v1/toolkits', { slug: 'live', mcp_url: live.origin + path, auth: 'bearer' });
  await connect(tollgate, 'live', TOKEN);
  return { live, tollgate };
}

test('pictures, sounds and resources reach an agent as blocks, within limits, and a program as data', async () => {
  const [chart, icon] = [png(400, 300), png(2, 2)];
  const link = { type: 'resource_link', uri: 'https://live.test/report', name: 'Report' };
  const page = { type: 'resource', resource: { uri: 'live://page', text: 'A page' } };
  const pdf = {
    type: 'resource',
    resource: { uri: 'live://pdf', mimeType: 'application/pdf', blob: btoa('%PDF-1.4') },
  };
  const sound = { type: 'audio', data: WAV, mimeType: 'audio/wav' };
  const secret = png(9, 9, TOKEN);
  const refused = [
    [secret, 'holds a secret'],
    [secret.replace(/.{8}/g, '$&\n').replace('\n', ''), 'holds a secret'],
    [btoa('<svg></svg>'), 'are not PNG'],
    [btoa('\x89PNG\r\n\x1a\nand then no header at all'), 'damaged'],
    [png(8001, 1), '8000 pixels'],
    [png(2000, 2000), 'over 3.75 MB'],
  ];
  const github = await startHost('api.github.com', ({ url }, response) => {
    const file = { type: 'file', encoding: 'base64', content: chart.replace(/.{60}/g, '$&\n') };
    response.end(JSON.stringify(url === '/user' ? { login: 'mona' } : file));
  });
  const tools = {
    chart: () => ({
      content: [text('Sales rose'), image(chart, 'image/jpeg')],
      structuredContent: { rows: 3 },
    }),
    mixed: () => ({ content: [image(icon), sound, pdf, page, link] }),
    refused: () => ({ content: refused.map(([data]) => image(data)) }),
    many: () => ({ content: Array.from({ length: 11 }, (_, at) => image(png(1, at + 1))) }),
  };
  const { tollgate } = await importLive(tools, '/mcp', { hosts: [github] });
  await connect(tollgate, 'github', 'ghp_theTokenOfTheGitHubAccount0123456789');
  const { client, path } = await connectMcp(tollgate, { preload: { tools: ['LIVE_CHART'] } });
  async function call(request) {
    const { content, structuredContent } = await client.callTool(request);
    expect(structuredContent).toBeUndefined();
    expect(content[0].text).not.toMatch(/iVBOR|UklGR|\[cut/);
    return { data: JSON.parse(content[0].text).data, blocks: content.slice(1) };
  }

  const batch = await call(batchOf('LIVE_CHART', 'LIVE_REFUSED', 'LIVE_MIXED'));
  expect(batch.blocks).toEqual([image(chart), image(icon), sound, pdf, link]);
  expect(batch.data.results.map((result) => result.content_blocks)).toEqual([[1], undefined, [2, 3, 4, 5]]);
  const [first, second, third] = batch.data.results.map(({ response }) => response.data);
  expect(first).toMatchObject({ text: 'Sales rose', rows: 3 });
  expect(second.attachments.map(({ data }) => data)).toEqual(
    refused.map(([, why]) => expect.stringContaining(why)),
  );
  expect(third.attachments.slice(3)).toEqual([page, link]);

  const many = await call(batchOf('LIVE_MANY'));
  expect(many.blocks).toHaveLength(10);
  expect(many.data.results[0].response.data.attachments[10].data).toMatch(/at most 10 files.*from code/);
  expect((await call({ name: 'LIVE_CHART' })).blocks).toEqual([image(chart)]);
  const download = {
    tool_slug: 'GITHUB_GET_REPOSITORY_CONTENT',
    arguments: { owner: 'o', repo: 'r', path: 'a.png' },
  };
  expect((await call({ name: BATCH, arguments: { tools: [download] } })).blocks).toEqual([image(chart)]);

  expect((await runTool(tollgate, 'LIVE_CHART')).data).toEqual({
    rows: 3,
    text: 'Sales rose',
    attachments: [image(chart, 'image/jpeg')],
  });
  const overRest = await tollgate.post(`${path}/execute`, { tool_slug: BATCH, ...batchOf('LIVE_MIXED') });
  expect(overRest.data.results[0].response.data.attachments).toEqual(tools.mixed().content);
});

describe.each(['/mcp', '/sse'])('at %s', (path) => {
  test('progress arrives during a call, a hang-up cancels it, and a broken or flooding stream fails it at once', async () => {
    let seen = Promise.withResolvers();
    const tools = {
      async build({ progress, headers, send }) {
        send({ id: 'are-you-there', method: 'ping' });
        progress({ progress: 1, total: 4, message: `Using ${headers.authorization}` });
        await seen.promise;
        for (let step = 0; step < 100; step++) progress({ progress: 2 + step / 100, total: 4 });
        return { content: [text('Built')] };
      },
      quick: () => ({ content: [text('Done')] }),
      stuck: ({ progress }) => void progress({ progress: 1 }),
      dropped: ({ stream }) => void stream.write(': bye\n\n', () => stream.destroy()),
      flood: ({ stream }) => void stream.write(`: ${'x'.repeat(1000)}\n\n`.repeat(300)),
    };
    const { live, tollgate } = await importLive(tools, path, {
      config: { limits: { app_reply_bytes: 200_000 } },
    });
    const { client, mcpPath } = await connectMcp(tollgate, { preload: { tools: ['LIVE_BUILD'] } });
    async function reportsOf(request) {
      const reports = [];
      seen = Promise.withResolvers();
      const { content } = await client.callTool(request, {
        onprogress: (report) => seen.resolve(reports.push(report)),
      });
      expect(content[0].text).toContain('Built');
      expect(reports.length).toBeLessThan(10);
      expect(reports.every(({ progress }, at) => at === 0 || progress > reports[at - 1].progress)).toBe(true);
      return reports;
    }
    const direct = await reportsOf({ name: 'LIVE_BUILD' });
    expect([direct[0], direct.at(-1)]).toEqual([
      { progress: 1, total: 4, message: 'Using Bearer REDACTED' },
      { progress: 2.99, total: 4 },
    ]);
    expect((await reportsOf(batchOf('LIVE_BUILD', 'LIVE_QUICK', 'LIVE_BUILD'))).at(-1)).toMatchObject({
      progress: 3,
      total: 3,
    });
    await expect.poll(() => live.requests.some(({ body }) => body.includes('"are-you-there"'))).toBe(true);

    const reply = await fetch(tollgate.url + mcpPath, {
      method: 'POST',
      headers: {
        'x-api-key': tollgate.key,
        'content-type': 'application/json',
        accept: 'application/json, text/event-stream',
      },
      body: JSON.stringify({
        ...{ jsonrpc: '2.0', id: 1, method: 'tools/call' },
        params: { ...batchOf('LIVE_STUCK'), _meta: { progressToken: 'p' } },
      }),
    });
    for await (const chunk of reply.body) if (Buffer.from(chunk).includes('notifications/progress')) break;
    await expect.poll(() => live.cancelled).toHaveLength(1);

    expect((await runTool(tollgate, 'LIVE_DROPPED')).error).toMatch(/broke off.*may have run/);
    expect(await recordedLines(tollgate, { tool: 'LIVE_DROPPED' })).toEqual([
      'api LIVE_DROPPED unknown app_error',
    ]);
    expect((await runTool(tollgate, 'LIVE_FLOOD')).error).toContain('limits.app_reply_bytes');
    expect((await runTool(tollgate, 'LIVE_QUICK')).data).toEqual({ text: 'Done' });
    await tollgate.close();
    await expect.poll(live.openStreams).toEqual([]);
  });
});

test("HTTP+SSE is found on import and remembered, and only the server's own origin gets the credential", async () => {
  let hasMoved = false;
  const gate = (request, response) => {
    if (hasMoved) request.url = request.url.replace('/sse', '/mcp');
    const { method, url, headers } = request;
    if (url.startsWith('/.well-known')) response.writeHead(404).end();
    else if (!(method === 'POST' && url === '/sse') && headers.authorization !== `Bearer ${TOKEN}`)
      response.writeHead(401).end();
  };
  const tools = { ping: () => ({ content: [text('pong')] }) };
  const [live, other] = [await startStreaming(tools, { gate }), await startHost('other.test')];
  const sly = await startStreaming(tools, { name: 'sly.test', endpoint: 'https://other.test/messages' });
  const tollgate = await startTollgate({ hosts: [live, other, sly] });
  const request = { slug: 'live', mcp_url: `${live.origin}/sse` };
  expect(await tollgate.post('/v1/toolkits', request)).toMatchObject({ status: 'needs_account' });
  await connect(tollgate, 'live', TOKEN);
  expect(await tollgate.post('/v1/toolkits', request)).toMatchObject({ status: 'ready', tools_count: 1 });
  await expect.poll(live.openStreams).toEqual([]);

  live.requests.length = 0;
  for (const _ of [1, 2]) expect((await runTool(tollgate, 'LIVE_PING')).data).toEqual({ text: 'pong' });
  expect(live.requests.map(({ method, body }) => (body ? JSON.parse(body).method : method))).toEqual([
    ...['GET', 'initialize', 'notifications/initialized', 'tools/call', 'tools/call'],
  ]);

  hasMoved = true;
  for (const stream of live.openStreams()) stream.end();
  await expect.poll(async () => (await runTool(tollgate, 'LIVE_PING')).data).toEqual({ text: 'pong' });
  expect(live.requests.at(-1).url).toBe('/mcp');

  const refusal = await tollgate.call('POST', '/v1/toolkits', { mcp_url: `${sly.origin}/sse` });
  expect(refusal.body.error.message).toContain('another origin');
  expect(other.requests).toEqual([]);
});

test("a vendor that turns out to speak HTTP+SSE is signed in to as its stream's refusal says, or takes a token", async () => {
  const challenge = { 'www-authenticate': `Bearer resource_metadata="https://${VENDOR.host}/about"` };
  const gate = (request, response) => {
    request.url = request.url.replace('/mcp', '/sse');
    if (request.method === 'GET' && !request.headers.authorization)
      response.writeHead(request.url === '/sse' ? 401 : 404, challenge).end();
  };
  const vendor = await startStreaming(
    { ping: () => ({ content: [text('pong')] }) },
    { name: VENDOR.host, gate },
  );
  const tollgate = await startTollgate({ hosts: [vendor] });
  await useLink((await tollgate.post(`/v1/integrations/composio/${VENDOR.slug}/connect`, {})).redirect_url);
  expect(vendor.requests.slice(0, 3).map(({ method, url }) => `${method} ${url}`)).toEqual([
    'POST /sse',
    'GET /sse',
    'GET /about',
  ]);
  await connect(tollgate, VENDOR.slug, TOKEN);
  expect((await runTool(tollgate, 'NOTION_MCP_PING')).data).toEqual({ text: 'pong' });
});

test('a reply that ends before its result is resumed from its last event', async () => {
  const tools = { later: ({ stream }) => void stream.end('id: 7\nretry: 1\ndata:\n\n') };
  function gate({ headers }, response) {
    if (headers['last-event-id'] !== '7') return;
    const { id } = JSON.parse(live.requests.at(-2).body);
    const answer = { jsonrpc: '2.0', id, result: { content: [text('Resumed')] } };
    response
      .writeHead(200, { 'content-type': 'text/event-stream' })
      .write(`data: ${JSON.stringify(answer)}\n\n`);
  }
  const { live, tollgate } = await importLive(tools, '/mcp', { gate });
  expect((await runTool(tollgate, 'LIVE_LATER')).data).toEqual({ text: 'Resumed' });
});
