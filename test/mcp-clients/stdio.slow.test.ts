import { expect, test } from 'vitest';
import { recordedServers } from '../../src/cli/running-servers.ts';
import { newUser } from '../support/cli.ts';
import { databaseOf } from '../support/database.ts';
import { connect } from '../support/imports.ts';
import { connectStdio } from '../support/mcp.ts';
import { addPerson } from '../support/people.ts';
import { startStreaming } from '../support/remote-mcp.ts';
import { startTollgate } from '../support/server.ts';

const said = (text) => ({ content: [{ type: 'text', text }] });
const userOf = ({ url, key }) => newUser({ env: { TOLLGATE_URL: url, TOLLGATE_API_KEY: key } });
const line = (id, method, params) => `${JSON.stringify({ jsonrpc: '2.0', id, method, params })}\n`;

test('mcp --stdio serves old and new clients: parallel calls, progress, cancellation and approvals', async () => {
  const live = await startStreaming(
    {
      echo: ({ args }) => said(args.text),
      send: () => said('Sent'),
      stuck: ({ progress }) => void progress({ progress: 1 }),
    },
    { properties: { text: { type: 'string' }, n: { type: 'integer' } } },
  );
  const tollgate = await startTollgate({ hosts: [live], config: { limits: { approval_wait_seconds: 0 } } });
  await tollgate.post('/v1/toolkits', { slug: 'live', mcp_url: `${live.origin}/mcp`, auth: 'bearer' });
  await connect(tollgate, 'live', 'token-of-the-live-server');
  const composio = { toolkits: ['live'], preset: 'direct_tools', require_approval: { tools: ['LIVE_SEND'] } };
  const { mcp_url } = await tollgate.post('/v1/environments', {
    name: 'desk',
    harness: 'command',
    command: ['sh'],
    tools: { composio },
  });
  const ada = await addPerson(tollgate, 'ada');
  const member = userOf(ada);

  for (const options of [{}, { versionNegotiation: { mode: { pin: '2026-07-28' } } }]) {
    const { client, callByName } = await connectStdio(member, ['--environment', 'desk'], options);
    const [started, cancelled] = [Promise.withResolvers(), new AbortController()];
    const stuck = client.callTool(
      { name: 'LIVE_STUCK' },
      { onprogress: started.resolve, signal: cancelled.signal },
    );
    expect(await started.promise).toEqual({ progress: 1 });
    expect((await callByName('LIVE_ECHO', { text: 'a\u2028é' })).data.text).toBe('a\u2028é');
    const before = live.cancelled.length;
    cancelled.abort();
    await expect(stuck).rejects.toThrow();
    await expect.poll(() => live.cancelled).toHaveLength(before + 1);

    const { error } = await callByName('LIVE_SEND', {});
    const [link, id] = /http\S+\/approval\/(\w+)/.exec(error);
    expect(await (await fetch(link)).text()).toContain(`name="next" value="/#/approvals/${id}"`);
    expect(await ada.post(`/v1/approvals/${id}/approve`)).toMatchObject({
      person_email: 'ada@example.com',
      environment_name: 'desk',
      client_name: 'test with the key "ada"',
    });
    expect((await callByName('LIVE_SEND', {})).data.text).toBe('Sent');
  }

  // With no environment, an admin gets a tool session that ends with the input. Long numbers keep their digits.
  const call = {
    name: 'COMPOSIO_MULTI_EXECUTE_TOOL',
    arguments: { tools: [{ tool_slug: 'LIVE_ECHO', arguments: { text: '', n: 0 } }] },
  };
  const input = `no JSON\r\n\n${line(1, 'tools/call', call).replace('"n":0', '"n":12345678901234567891')}`;
  const [piped, refused, plain, desktop] = await Promise.all([
    userOf(tollgate).tollgate(['mcp', '--stdio', '--toolkit', 'live'], { input }),
    member.tollgate(['mcp', '--stdio']),
    member.tollgate(['mcp', '--environment', 'desk']),
    member.tollgate(['mcp', '--environment', 'desk', '--client', 'claude-desktop']),
  ]);
  const answers = piped.stdout
    .trim()
    .split('\n')
    .map((text) => JSON.parse(text));
  expect([piped.code, answers]).toMatchObject([
    0,
    [
      { id: null, error: { code: -32700 } },
      { id: 1, result: { isError: false } },
    ],
  ]);
  expect(live.requests.some(({ body }) => body.includes('12345678901234567891'))).toBe(true);
  await using db = await databaseOf(tollgate);
  expect(await db.selectFrom('tool_sessions').select('person_id').execute()).toEqual([{ person_id: ada.id }]);
  expect(refused).toMatchObject({
    code: 2,
    stdout: '',
    stderr: expect.stringContaining('Add --environment'),
  });
  expect(plain.stderr.split('\n')[0]).toBe(`${tollgate.url}/environments/desk/mcp`);
  expect(JSON.parse(plain.stdout)).toEqual({ mcpServers: { tollgate: { type: 'http', url: mcp_url } } });
  expect(JSON.parse(desktop.stdout).mcpServers.tollgate).toEqual({
    command: process.execPath,
    args: [member.cli.main, 'mcp', '--stdio', '--environment', 'desk'],
    env: { TOLLGATE_URL: tollgate.url, TOLLGATE_API_KEY: 'PUT YOUR KEY HERE' },
  });
});

test("on a laptop it outlasts its server's end, by starting one that ends with it", async () => {
  const user = newUser();
  const server = await user.serve();
  const bridge = user.start(['mcp', '--stdio'], { input: null });
  async function listTools(id) {
    bridge.child.stdin.write(line(id, 'tools/list'));
    await bridge.untilPrinted(`"id":${id}}`);
    return JSON.parse(bridge.output.stdout.trim().split('\n').at(-1)).result.tools;
  }
  const tools = await listTools(1);
  server.child.kill('SIGTERM');
  await server.done;
  expect(await listTools(2)).toEqual(tools);
  const [{ url }] = await recordedServers(user.dataDir);
  bridge.child.stdin.end();
  expect(await bridge.done).toMatchObject({ code: 0, stderr: '' });
  await expect.poll(() => fetch(url).catch(() => 'gone')).toBe('gone');
});
