import { expect, test } from 'vitest';
import { withSnippetRead } from './snippet.ts';

const KEY = 'a1b2c3d4e5f6a7b8c9';
const URL = 'https://mcp.example/mcp';
const parts = { mcpSettings: { commands: { 'mcp-server-time': {} } } };
const read = (mcp_servers, more) => withSnippetRead(parts, { mcp_servers, ...more });
const npx = (args, env) => ({ command: 'npx', args, env });
const mark = (name) => `\${${name}}`;

const ENTRY = npx(['-y', 'finder@latest', '--fast'], { FINDER_API_KEY: KEY, DEPTH: 2 });
const TEXT = JSON.stringify({ mcpServers: { finder: ENTRY } }, null, 2);

test.each([
  ['an object', { mcpServers: { finder: ENTRY } }],
  ['a bare entry', ENTRY],
  ["VS Code's settings", { mcp: { inputs: [], servers: { finder: { type: 'stdio', ...ENTRY } } } }],
  ["Windows' form", { ...ENTRY, command: 'cmd', args: ['/c', 'npx.cmd', ...ENTRY.args] }],
  ['one command line', { command: 'npx -y finder@latest --fast', env: ENTRY.env }],
  ['text with a BOM and CRLF', `\ufeff${TEXT.replaceAll('\n', '\r\n')}`],
  ['comments and trailing commas', TEXT.replace('"--fast"', '"--fast", // or --slow')],
  ['curly quotes and hard spaces', TEXT.replace(/"(.*?)"/g, '\u201c$1\u201d').replaceAll(' ', '\u00a0')],
  ['a code fence', `\`\`\`json\n${TEXT}\n\`\`\``],
  ['no outer braces', `"finder": ${JSON.stringify(ENTRY)},`],
])('%s gives the same import, without the key', (_name, snippet) => {
  expect(read(snippet)).toEqual({
    mcp_package: 'finder@latest',
    args: ['--fast'],
    variables: { DEPTH: '2' },
    key_variable: 'FINDER_API_KEY',
  });
});

test.each([
  [npx(['shop', `--api-key=${KEY}`]), { args: [`--api-key=${mark('API_KEY')}`], key_variable: 'API_KEY' }],
  [npx(['shop', '--token', KEY], { SHOP_TOKEN: KEY }), { args: ['--token', mark('SHOP_TOKEN')] }],
  [
    npx(['shop'], { SHOP_TOKEN: KEY, LOGIN: `me:${KEY}` }),
    { variables: { LOGIN: `me:${mark('SHOP_TOKEN')}` } },
  ],
  [
    npx(['shop'], { HEADERS: `{"A":"Bearer ${KEY}"}` }),
    { variables: { HEADERS: `{"A":"Bearer ${mark('API_KEY')}"}` } },
  ],
  [npx(['shop', '--shopApiKey', KEY]), { args: ['--shopApiKey', mark('API_KEY')] }],
  [
    npx(['shop'], { DB_PASS: KEY, PROJECT_KEY: 'ENG' }),
    { key_variable: 'DB_PASS', variables: { PROJECT_KEY: 'ENG' } },
  ],
  [npx(['shop'], { SHOP_API_KEY_V2: KEY }), { key_variable: 'SHOP_API_KEY_V2' }],
  [npx(['-p', '@shop/all', 'shop-mcp']), { mcp_package: '@shop/all', bin: 'shop-mcp', args: [] }],
  [
    { command: 'uvx', args: ['mcp-server-time', '--utc'] },
    { mcp_command: 'mcp-server-time', args: ['--utc'] },
  ],
  [
    { url: URL, headers: { Authorization: `Bearer ${KEY}` } },
    { mcp_url: URL, auth: 'bearer' },
  ],
  [
    npx(['mcp-remote', URL, '--header', `X-API-Key: ${KEY}`]),
    { mcp_url: URL, auth: 'header', key_name: 'X-API-Key' },
  ],
])('%j is read', (snippet, fields) => {
  expect(read(snippet)).toMatchObject(fields);
  expect(JSON.stringify(read(snippet))).not.toContain(KEY);
});

test('of several servers, the request chooses one', () => {
  const mcpServers = { finder: ENTRY, far: { url: URL } };
  expect(() => read({ mcpServers })).toThrow(
    'server_name must say which server of the snippet to import: finder, far.',
  );
  expect(read({ mcpServers }, { server_name: 'far' })).toEqual({ mcp_url: URL });
});

test.each([
  [npx(['shop'], { A_TOKEN: KEY, B_SECRET: KEY }), 'several keys (A_TOKEN, B_SECRET)'],
  [{ command: 'uvx', args: ['mcp-server-git'] }, 'runs "mcp-server-git", which is not an npm package'],
  [npx(['--registry=https://npm.example', 'shop']), 'the option --registry,'],
  [npx(['shop', mark('workspaceFolder')]), 'for an editor to fill in'],
  [npx(['shop'], { A_TOKEN: [KEY] }), 'mcp_servers.env.A_TOKEN'],
  [TEXT.replace(`"${KEY}"`, KEY), 'is not JSON: invalid symbol on line 11'],
  [TEXT.replace('"DEPTH"', '"FINDER_API_KEY"'), 'repeats the name of a field on line 12'],
  ['['.repeat(50_000), 'nested too deeply'],
  ['{}', 'has no server'],
])('what cannot be followed is refused by its cause, and no key is repeated (%#)', (snippet, cause) => {
  expect(() => read(snippet)).toThrow(cause);
  expect(() => read(snippet)).not.toThrow(KEY);
});
