import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { startTlsFront } from '../support/hosts.ts';
import serverEverything from '../support/programs/server-everything.ts';
import { scratchFolder } from '../support/scratch.ts';
import { startTollgate } from '../support/server.ts';

/** The official client, in the sandbox. It prints what it sees as one JSON object. */
const AGENT = `
  import { readFileSync } from "node:fs";
  import { Client } from "@modelcontextprotocol/sdk/client/index.js";
  import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
  const { url, headers } = JSON.parse(readFileSync(process.env.HOME + "/.mcp.json")).mcpServers.everything;
  const transport = new StreamableHTTPClientTransport(new URL(url), { requestInit: { headers } });
  const client = new Client({ name: "agent", version: "1" });
  await client.connect(transport);
  const progress = [];
  const call = (name, input) =>
    client
      .callTool({ name, arguments: input }, undefined, { onprogress: (step) => progress.push(step.progress) })
      .then(({ content }) => content[0].text, ({ message }) => message);
  console.log(JSON.stringify({
    tools: (await client.listTools()).tools.map(({ name }) => name),
    sum: await call("get-sum", { a: 2, b: 3 }),
    denied: await call("echo", { message: "hello" }),
    variables: await call("get-env", {}),
    long: await call("trigger-long-running-operation", { duration: 1, steps: 4 }),
    progress,
  }));
  await transport.terminateSession();
  await client.close();`;

test('the official client uses the reference server through the gate, and does not see a denied tool or the key', async () => {
  const REAL = 'the-real-key-of-the-reference-server';
  // Given a port, it would listen on every interface.
  const socketPath = join(scratchFolder(), 'mcp.sock');
  const server = spawn(process.execPath, [serverEverything(), 'streamableHttp'], {
    env: { PORT: socketPath, LEAKED: REAL },
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  onTestFinished(() => void server.kill('SIGKILL'));
  await once(server.stderr, 'data');

  const tollgate = await startTollgate({ hosts: [await startTlsFront('mcp.example', { socketPath })] });
  await tollgate.post('/v1/secrets', { name: 'KEY', value: REAL });
  const session = await tollgate.newSession({
    mcp_servers: [{ name: 'everything', url: 'https://mcp.example/mcp', secret: 'KEY' }],
    permissions: { deny: ['mcp__everything__echo'] },
  });
  const packages = join(serverEverything(), '../../../../..');
  const archive = execFileSync('tar', ['-cC', packages, 'node_modules'], { maxBuffer: Infinity });
  await tollgate.put(`${session.path}/files`, archive);

  const { stdout, stderr } = await session.sh('node --input-type=module', { stdin: AGENT });
  expect(stdout, stderr).not.toBe('');
  const seen = JSON.parse(stdout);
  expect(seen).toMatchObject({
    tools: expect.arrayContaining(['get-sum', 'get-env']),
    sum: expect.stringContaining('5'),
    denied: expect.stringContaining('may not call mcp__everything__echo'),
    variables: expect.stringContaining('"LEAKED": "tgph_'),
    long: expect.stringContaining('completed'),
    progress: expect.arrayContaining([1, 2, 3]),
  });
  expect(seen.tools).not.toContain('echo');
});
