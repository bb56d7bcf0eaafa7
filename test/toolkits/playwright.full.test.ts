import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { imageDimensionsFromData } from 'image-dimensions';
import { expect, onTestFinished, test } from 'vitest';
import playwright from '../../src/toolkits/playwright/index.ts';
import { noteTested } from '../support/apps.ts';
import { startHost } from '../support/hosts.ts';
import { runTool } from '../support/imports.ts';
import { connectMcp, executeDirectly } from '../support/mcp.ts';
import { chromium } from '../support/programs/debian.ts';
import { MCP_PACKAGES, playwrightServer } from '../support/programs/mcp-packages.ts';
import { startPackageRegistry } from '../support/registry.ts';
import { startReplicas } from '../support/replicas.ts';
import { manualClock, sandboxesOf, startTollgate } from '../support/server.ts';

const SHOP = 'https://shop.example';
const PAGES = {
  '/': `<title>Shop</title><img src="https://ads.example/pixel"><script>console.warn('low stock')</script>
    <form method="post" action="/account">
      <input name="user" aria-label="User"><input name="note" aria-label="Note">
      <select name="size" aria-label="Size"><option>S<option>L</select><button>Sign in</button>
    </form>
    <p id="log"></p><script>const say = (word) => log.append(word + ' ')</script>
    <b draggable="true" onmouseover="say('hovered')" ondragstart="event.dataTransfer.setData('text', 'dragged')">Item</b>
    <h2 ondragover="event.preventDefault()" ondrop="say(event.dataTransfer.getData('text'))">Cart</h2>
    <button onclick="say(prompt('Why?'))">Ask</button><input type="file"><a href="/" download="list.html">Save</a>`,
};

/** Any other page says whose cookie it got. A POST signs in. */
function startShop() {
  return startHost('shop.example', ({ method, url, headers, body }, response) => {
    if (url === '/away') return response.writeHead(302, { location: 'https://other.example/' }).end();
    if (method === 'POST') {
      const cookie = `user=${new URLSearchParams(body).get('user')}`;
      return response.writeHead(303, { location: url, 'set-cookie': cookie }).end();
    }
    response.setHeader('content-type', 'text/html');
    response.end(PAGES[url] ?? `<h1>Hello, ${headers.cookie ?? 'stranger'}</h1>`);
  });
}

async function startMirror() {
  chromium();
  const registry = await startPackageRegistry();
  registry.mirror(MCP_PACKAGES.playwright);
  return registry;
}

const slugOf = (action) => `PLAYWRIGHT_BROWSER_${action}`;

/** Gives a function that runs one of the tools in a session, and returns the text or the error. */
function browserOf(tollgate, session) {
  return async (action, args = {}) => {
    const call = { tool_slug: slugOf(action), arguments: args };
    const [{ response, error }] = await executeDirectly(tollgate, session, [call]);
    if (error) return `Failed: ${error}`;
    noteTested(call.tool_slug);
    return JSON.stringify(response.data).replaceAll('\\"', '"');
  };
}

test("the tools are those that Playwright's server lists, with its arguments", async () => {
  const client = new Client({ name: 'test', version: '1' });
  await client.connect(new StdioClientTransport({ command: process.execPath, args: [playwrightServer()] }));
  onTestFinished(() => client.close());
  const listed = new Map(
    (await client.listTools()).tools.map((tool) => [`PLAYWRIGHT_${tool.name.toUpperCase()}`, tool]),
  );
  const slugs = [...playwright.tools.map(({ slug }) => slug), ...Object.keys(playwright.leftOut)];
  expect(slugs.sort()).toEqual([...listed.keys()].sort());

  // The first two name files of the sandbox, and the browser's screen has only one scale.
  const isOffered = (name) => !['filename', 'paths', 'scale'].includes(name);
  function shapeOf({ type, enum: values, anyOf, items, properties = {} }) {
    const fields = Object.entries(properties).filter(([name]) => isOffered(name));
    return {
      type: type === 'integer' ? 'number' : type,
      values: values?.toSorted(),
      anyOf: anyOf?.map(shapeOf),
      items: items && shapeOf(items),
      fields: Object.fromEntries(fields.map(([name, field]) => [name, shapeOf(field)])),
    };
  }
  for (const { slug, tags, inputSchema } of playwright.tools) {
    const { inputSchema: theirs, annotations } = listed.get(slug);
    expect(shapeOf(inputSchema()), slug).toEqual(shapeOf(theirs));
    const needed = theirs.required?.filter((name) => !('default' in theirs.properties[name])) ?? [];
    expect(inputSchema().required ?? [], slug).toEqual(expect.arrayContaining(needed));
    expect(tags.includes('readOnlyHint'), slug).toBe(annotations.readOnlyHint);
  }
});

test("a session's browser does all that its tools say, under that session's rules, on whichever replica is asked", async () => {
  const [registry, shop, other] = [await startMirror(), await startShop(), await startHost('other.example')];
  const { a, b } = await startReplicas({ hosts: [shop, other] });
  expect(registry.requests).toEqual([]);
  await a.post('/v1/secrets', {
    name: 'OTHER_KEY',
    value: 'the-real-key-of-other',
    bindings: [{ host: 'other.example' }],
  });
  const environment = {
    tools: { composio: { toolkits: ['playwright'] } },
    network: { allow: ['shop.example'] },
    secrets: ['OTHER_KEY'],
  };
  const session = await a.newSession(environment);
  const [run, runOnB] = [browserOf(a, session), browserOf(b, session)];

  const first = await run('NAVIGATE', { url: 'shop.example' });
  expect(first).toMatch(/Page Title: Shop.*textbox "User" \[ref=e\d+\]/);
  expect(first).toMatch(/"refused":\[\{"host":"ads.example".*add "ads.example" to network.allow/);
  const target = /"User" \[ref=(e\d+)/.exec(first)[1];
  expect(await runOnB('TYPE', { target, text: 'mona' })).toMatch(/textbox "User".*: mona/);
  const fields = [{ target: '[name=note]', name: 'Note', type: 'textbox', value: 'gift' }];
  expect(await run('FILL_FORM', { fields })).toContain(': gift');
  expect(await run('SELECT_OPTION', { target: 'select', values: ['L'] })).toContain('"L" [selected]');
  expect(await run('HOVER', { target: 'b' })).toContain('hovered');
  expect(await run('DRAG', { startTarget: 'b', endTarget: 'h2' })).toContain('dragged');
  expect(await run('DROP', { target: 'h2', data: { 'text/plain': 'dropped' } })).toContain('dropped');
  expect(await run('CLICK', { target: 'text=Ask' })).toContain('PLAYWRIGHT_BROWSER_HANDLE_DIALOG');
  expect(await run('HANDLE_DIALOG', { accept: true, promptText: 'because' })).toContain('because');
  expect(await run('CLICK', { target: '[type=file]' })).toMatch(/cannot upload one.*### Snapshot/);
  const download = await run('CLICK', { target: 'a' });
  expect(download).toContain('list.html is a download');
  expect(first + download).not.toContain('/tmp/');
  expect(await run('FIND', { text: 'cart' })).toContain('heading "Cart"');
  expect(await run('CONSOLE_MESSAGES')).toContain('low stock');
  expect(await run('NETWORK_REQUESTS', { static: true })).toContain(`1. [GET] ${SHOP}/ => [200]`);
  expect(await run('NETWORK_REQUEST', { index: 1, part: 'response-headers' })).toContain('text/html');
  await run('RESIZE', { width: 400, height: 300 });
  await run('EMULATE_MEDIA', { colorScheme: 'dark' });
  const screen = '() => innerWidth + " " + matchMedia("(prefers-color-scheme: dark)").matches';
  expect(await run('EVALUATE', { function: screen })).toContain('400 true');
  expect(await run('TAKE_SCREENSHOT')).toContain('image/png');

  await run('EVALUATE', { function: '(input) => input.focus()', target });
  await run('PRESS_KEY', { key: 'Enter' });
  expect(await run('WAIT_FOR', { text: 'Hello' })).toContain('Hello, user=mona');
  expect(shop.requests).toContainEqual(expect.objectContaining({ body: 'user=mona&note=gift&size=L' }));
  expect(await run('NAVIGATE_BACK')).toContain('Page Title: Shop');
  expect(await run('TABS', { action: 'new', url: `${SHOP}/account` })).toMatch(/1: \(current\).*user=mona/);

  // A second session of the same user and environment has none of the first one's cookies.
  const second = await a.newSession({ ...environment, name: 'second' });
  expect(await browserOf(a, second)('NAVIGATE', { url: `${SHOP}/account` })).toContain('Hello, stranger');

  // The session's secret opens other.example to its sandbox, and not to its browser.
  for (const url of ['https://other.example/', `${SHOP}/away`])
    expect(await runOnB('NAVIGATE', { url })).toMatch(/^Failed: .*add "other.example" to network.allow/);
  expect(other.requests).toEqual([]);
  expect(await run('SNAPSHOT')).toContain('HTTP status: 403');
  expect(await run('CLOSE')).toContain('No open tabs');

  // Chromium has asked for nothing of its own accord.
  const { data: requests } = await a.get(`${session.path}/egress?limit=1000`);
  const verdicts = new Set(requests.map(({ host, verdict }) => `${host} ${verdict}`));
  expect([...verdicts].sort()).toEqual([
    'ads.example refused',
    'other.example refused',
    'shop.example allowed',
  ]);
  expect(JSON.stringify(await session.events('egress.refused'))).toContain('other.example');

  expect(sandboxesOf(a)).toHaveLength(2);
  await Promise.all([session.act('pause'), b.post(`${second.path}/end`)]);
  await expect.poll(() => sandboxesOf(a)).toEqual([]);
});

test("outside a session the operator's list decides, each user has their own browser, and an idle one stops", async () => {
  const [, shop, clock] = [await startMirror(), await startShop(), manualClock()];
  const tollgate = await startTollgate({
    hosts: [shop],
    clock,
    config: { workbench: { allow: ['shop.example'] } },
  });
  const run = (user, action, args) => runTool(tollgate, slugOf(action), args, user);
  const cookie = { function: '() => document.cookie ||= "user=ada"' };
  await run('ada', 'NAVIGATE', { url: `${SHOP}/account` });
  await run('ada', 'EVALUATE', cookie);

  // A caller that hangs up must not cost the user their sign-in.
  const hangUp = new AbortController();
  const abandoned = fetch(`${tollgate.url}/api/v3.1/tools/execute/${slugOf('EVALUATE')}`, {
    method: 'POST',
    headers: { 'x-api-key': tollgate.key },
    body: JSON.stringify({
      user_id: 'ada',
      arguments: { function: '() => fetch("/begun").then(() => new Promise(() => {}))' },
    }),
    signal: hangUp.signal,
  });
  await expect.poll(() => shop.requests.map(({ url }) => url)).toContain('/begun');
  hangUp.abort();
  await expect(abandoned).rejects.toThrow('aborted');
  expect((await run('ada', 'NAVIGATE', { url: `${SHOP}/account` })).data.text).toContain('Hello, user=ada');
  expect((await run('bob', 'NAVIGATE', { url: `${SHOP}/account` })).data.text).toContain('Hello, stranger');
  expect((await run('bob', 'NAVIGATE', { url: 'other.example' })).error).toMatch(
    /This browser may not reach other.example.*workbench.allow in tollgate.toml/,
  );
  expect((await run('bob', 'TABS', { action: 'close' })).data.text).not.toContain('about:blank');
  clock.advance(6 * 60_000);
  await expect.poll(() => sandboxesOf(tollgate)).toEqual([]);

  const { client, path } = await connectMcp(tollgate);
  const tools = [{ tool_slug: slugOf('TAKE_SCREENSHOT'), arguments: {} }];
  const { content } = await client.callTool({ name: 'COMPOSIO_MULTI_EXECUTE_TOOL', arguments: { tools } });
  const image = content.find(({ type }) => type === 'image');
  expect(imageDimensionsFromData(Buffer.from(image.data, 'base64'))).toMatchObject({
    width: 1280,
    height: 720,
  });
  await tollgate.delete(path);
  await expect.poll(() => sandboxesOf(tollgate)).toEqual([]);
});
