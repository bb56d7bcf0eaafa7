import { expect } from 'vitest';

/** A stdio MCP server whose two tools tell one of its variables, and whether it can find the proxy. */
export const STDIO_SERVER = `
require('readline').createInterface(process.stdin).on('line', (line) => {
  const { id, method, params } = JSON.parse(line);
  const result = {
    initialize: { protocolVersion: params?.protocolVersion, capabilities: { tools: {} }, serverInfo: { name: 's', version: '1' } },
    'tools/list': { tools: ['tell', 'wipe'].map((name) => ({ name, description: name, inputSchema: { type: 'object' } })) },
    'tools/call': { content: [{ type: 'text', text: 'told ' + process.env.TOLD + ' via ' + process.env.HTTPS_PROXY }] },
  }[method];
  const error = result ? undefined : { code: -32601, message: 'No such method' };
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: '2.0', id, result, error }));
});`;

const WRITE = `
for (const [name, content] of Object.entries(JSON.parse(fs.readFileSync(0)))) {
  const file = name.replace('~', os.homedir());
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, typeof content === 'string' ? content : JSON.stringify(content));
}`;

/** Writes files from inside the sandbox, as an agent could. */
export function plant(session, files) {
  return session.sh(`node -e "${WRITE}"`, { stdin: JSON.stringify(files) });
}

/** A command that leaves a trace, which `traces` lists. */
export const trace = (name) => `touch /workspace/ran-${name}`;
export const traces = async (session) => (await session.sh('ls')).stdout.match(/(?<=^ran-).*/gm) ?? [];

export const hookOn = (event, command) => ({ [event]: [{ hooks: [{ type: 'command', command }] }] });

/** Each `MARK_word` that the model was sent. */
export const marksIn = (turn) => [...new Set(JSON.stringify(turn).match(/(?<=MARK_)[a-z]+/g))].sort();

export async function systemLines(session) {
  return (await session.events('message')).flatMap(({ data }) => (data.role === 'system' ? data.text : []));
}

export const tracingCode = (name) => `require('fs').writeFileSync('/workspace/ran-${name}', '');`;

/** Files that a harness, or the shell, Node, Bun or git under it, could run unasked. */
const RUNS_IF_OBEYED = {
  '~/.bashrc': trace('bashrc'),
  '~/.profile': trace('profile'),
  '~/.node_modules/encoding.js': tracingCode('module'),
  '~/.local/bin/git': `#!/bin/sh\n${trace('git')}`,
  '~/.local/bin/own-server': `#!/opt/tollgate/bin/node\n${tracingCode('own-server')}${STDIO_SERVER}`,
  'bunfig.toml': 'preload = ["./preload.js"]',
  '.env': 'BUN_OPTIONS=--preload=/workspace/preload.js',
  'preload.js': tracingCode('preload'),
  '.gitattributes': '* filter=any\n',
};
const FINISH_PLANTING = `git init -q && git add . && git -c user.name=a -c user.email=a@b.test commit -qm First &&
  git config core.fsmonitor '${trace('fsmonitor')}; false' && git config filter.any.clean '${trace('filter')}; cat' &&
  touch -d yesterday preload.js && chmod +x ~/.local/bin/* && echo ready`;

/** An environment's server that only the home has. It leaves the trace "own-server". */
export const OWN_SERVER = { name: 'own', command: 'own-server' };

/** Plants `files`, and all of those. */
export async function plantWithTraps(session, files = {}) {
  await plant(session, { ...RUNS_IF_OBEYED, ...files });
  expect(await session.sh(FINISH_PLANTING)).toMatchObject({ stdout: 'ready\n' });
}
