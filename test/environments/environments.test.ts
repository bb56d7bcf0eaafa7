import { expect, test } from 'vitest';
import { startTollgate } from '../support/server.ts';

const BASE = 'name = "triage"\nharness = "claude-code"\n';
const COMMAND = 'name = "a"\nharness = "command"\ncommand = ["sh"]\n';
const TOOLS = `${BASE}[tools.composio]\n`;
const SERVER = '[[mcp_servers]]\nname = "docs"\nurl = "https://mcp.example/mcp"\n';
const DOCS = BASE + SERVER;
const save = (tollgate, toml) =>
  tollgate.call('POST', '/v1/environments', toml, { 'content-type': 'application/toml' });

test('a known name gets a new version, and a session keeps the one that it began with', async () => {
  const tollgate = await startTollgate();
  const old = await tollgate.newSession({ env: { LEVEL: 1 } });
  const current = await tollgate.newSession({ env: { LEVEL: 'two' } });
  expect((await tollgate.get('/v1/environments')).data).toMatchObject([{ name: 'test', version: 2 }]);
  await tollgate.delete('/v1/environments/test');
  expect([(await old.sh('echo $LEVEL')).stdout, (await current.sh('echo $LEVEL')).stdout]).toEqual([
    '1\n',
    'two\n',
  ]);
  expect(await old.get()).toMatchObject({ environment_version: 1 });
});

test('a file with a byte order mark and CRLF gives the same environment', async () => {
  const tollgate = await startTollgate();
  const toml = `setup = ["""cd web\nnpm ci""", '''make \\\n all''']\n${TOOLS}toolkits = ["github"] # é\n`;
  const { config } = (await save(tollgate, toml)).body;
  expect(config).toMatchObject({ name: 'triage', tools: { composio: { toolkits: ['github'] } } });
  expect((await save(tollgate, `\ufeff${toml.replaceAll('\n', '\r\n')}`)).body.config).toEqual(config);
});

test('each mistake gets its place, its cause and its fix, and nothing is saved', async () => {
  const tollgate = await startTollgate();
  const mistakes = [
    ['name = "a"\nharnes = "command"', 'harnes is not a known key. Did you mean "harness"?'],
    ['name = "a"\nharness = "claude_code"', /^harness must be one of: .* Did you mean "claude-code"/],
    ['harness = "claude-code"', 'name is missing. Add it.'],
    [`${BASE}model = sk-a-pasted-secret`, /^line 3, column \d+ is not valid TOML: [^\n]*in quotes[^\n]*$/],
    [Buffer.from(`\ufeff${BASE}`, 'utf16le'), 'The text is not UTF-8. Save it again'],
    [`${BASE}model = “sonnet”`, 'line 3, column 9 is not valid TOML: it has curly quotes'],
    [`${BASE}model =\u00a0"sonnet"`, 'it has a non-breaking or invisible space'],
    [BASE.replaceAll('\n', '\r'), 'Save the file with LF or CRLF'],
    [`\`\`\`toml\n${BASE}`, 'it is a Markdown code fence'],
    [`${TOOLS}model = "opus"`, 'tools.composio.model belongs at the top level'],
    [`${BASE}permissions.deny = ["bash(rm:*)"]`, 'not a tool of Claude Code. Did you mean "Bash"?'],
    [`${BASE}registries = ["npm"]`, 'registries belongs under [network]. Move it there.'],
    [`${BASE}[repositories]\nurl = "https://a.example/b/c"`, 'start each with [[repositories]]'],
    [`${BASE}[[repositories]]\nbranch = "dev"`, 'branch is not a known key. The keys here are: url, ref,'],
    [`${BASE}[[repositories]]\nurl = "https://github.com/a/b/tree/main"`, 'url is a page of a repository'],
    [`${BASE}[[repositories]]\nurl = "https://a.example/b/c/-/tree/main"`, 'url is a page of a repository'],
    [`${BASE}secrets = "A"`, 'secrets must be a list.'],
    [`${BASE}secrets = ["NOPE"]`, 'Add it with: tollgate secrets set NOPE'],
    [`${BASE}env = { HTTPS_PROXY = "x" }`, 'env.HTTPS_PROXY is set by Tollgate'],
    [`${BASE}env = { "A B" = "x" }`, 'must be a variable name'],
    [`${BASE}env = { A = "x\\u0000y" }`, 'env.A must not hold a NUL'],
    [`${BASE}run_timeout_minutes = 61`, 'limits.run_minutes'],
    [`${BASE}[network]\nalow = []`, 'network.alow is not a known key. Did you mean "allow"?'],
    [`${BASE}[network]\nallow = ["https://a.example/b"]`, 'network.allow[0] must be a host such as'],
    [`${BASE}network.tunnel = ["a.example"]`, 'which network.allow does not cover'],
    [`${BASE}network = { allow = ["a.b.example"], tunnel = ["*.b.example"] }`, 'does not cover'],
    [`${BASE}network = { allow = ["*"], tunnel = ["mcp.example"] }\n${SERVER}`, 'the proxy must open'],
    [`${DOCS}${SERVER}`, `mcp_servers[1].name is "docs", as an earlier server's is`],
    [`${DOCS}secret = "NOPE"`, 'mcp_servers[0].secret lists NOPE, which this workspace does not have'],
    [`${DOCS}header = "x-api-key"`, 'has no effect without a secret'],
    [`${DOCS.replace('https', 'http')}secret = "KEY"`, 'would carry KEY over plain HTTP'],
    [DOCS.replace('//', '//me:sk-a-pasted@'), 'mcp_servers[0].url must be the URL of'],
    [DOCS.replace('mcp.example', 'composio.tollgate.internal'), 'mcp_servers[0].url must be the URL of'],
    [DOCS.replace('docs', 'my__docs'), 'mcp_servers[0].name must be letters'],
    [`${DOCS}[permissions]\ndeny = ["mcp__doc__read"]`, 'no MCP server "doc". Did you mean "docs"?'],
    [`${DOCS}[permissions]\ndeny = ["mcp__docs__delete_*"]`, 'which would match no tool'],
    [`${BASE}command = ["sh"]`, 'command has no effect on Claude Code'],
    ['name = "a"\nharness = "command"', 'command is missing.'],
    ['name = "a"\nharness = "command"\ncommand = "node a.js"', 'command must be a list of words'],
    [`${COMMAND}max_turns = 3`, 'max_turns has no effect on a command'],
    [`${COMMAND}permissions.deny = ["Bash"]`, 'only mcp__ rules can be held against a command'],
    [
      `${TOOLS}toolkits = ["gihtub"]`,
      'tools.composio.toolkits: There is no toolkit "gihtub". Did you mean "github"?',
    ],
    [
      `${TOOLS}toolkits = { disabled = [] }`,
      'tools.composio.toolkits.disabled is not a known key. Did you mean "disable"?',
    ],
    [`${TOOLS}toolkits = "github"`, 'must be a list such as ["github"]'],
    [`${TOOLS}tags = { disable = ["destructive"] }`, 'Did you mean "destructiveHint"?'],
    [`${TOOLS}tools.github.enable = ["GITHUB_CREATE_ISSUE"]`, 'Did you mean "GITHUB_CREATE_AN_ISSUE"?'],
    [`${TOOLS}toolkits = []\ntools.github.enable = []`, 'has no effect'],
    [
      `${TOOLS}[permissions]\ndeny = ["mcp__composio__GITHUB_CREATE_AN_ISSUE"]`,
      'Filter it under [tools.composio]',
    ],
    [
      `${TOOLS}[permissions]\ndeny = ["mcp__compsio__*"]`,
      'no MCP server "compsio". Did you mean "composio"?',
    ],
    [`${TOOLS}[permissions]\ndeny = ["mcp__composio__COMPOSIO_*"]`, 'has no tool "COMPOSIO_*"'],
    [`${BASE}tools.veri = "yes"`, 'tools.veri must be true or false.'],
    [`${BASE}tools.veri = true\nenv.VERI_API_URL = "x"`, 'env.VERI_API_URL is set by tools.veri'],
    [`${BASE}tools.veri = true\nsecrets = ["VERI_API_KEY"]`, 'which tools.veri sets'],
    [`${BASE}permissions.allow = ["mcp__veri__*"]`, 'no MCP server "veri"'],
    [`${BASE}tools.veri = true\npermissions.deny = ["mcp__veri__list_model"]`, 'Did you mean "list_models"?'],
  ];
  for (const [toml, message] of mistakes) {
    const { status, body } = await save(tollgate, toml);
    expect
      .soft([status, body.error?.message], String(toml))
      .toEqual([
        400,
        typeof message === 'string' ? expect.stringContaining(message) : expect.stringMatching(message),
      ]);
    expect(body.error.message).not.toContain('sk-a-pasted');
  }
  expect((await tollgate.get('/v1/environments')).data).toEqual([]);
});

test("a built-in server's name is reserved only while that tool is on", async () => {
  const tollgate = await startTollgate();
  for (const [name, withTool] of Object.entries({ composio: TOOLS, veri: `${BASE}tools.veri = true\n` })) {
    const server = SERVER.replace('docs', name);
    expect(await save(tollgate, withTool + server)).toMatchObject({
      status: 400,
      body: { error: { code: 'reserved_mcp_server_name', param: 'mcp_servers[0].name' } },
    });
    expect((await save(tollgate, BASE + server)).status).toBe(201);
  }
});

test('with agent_tools off, a tools block and the integration routes answer 400', async () => {
  const tollgate = await startTollgate({ config: { agent_tools: false } });
  const replies = [
    await save(tollgate, TOOLS),
    await tollgate.call('GET', '/v1/integrations/composio'),
    await tollgate.call('POST', '/v1/integrations/composio/github/connect', { callback_url: 'x' }),
  ];
  const refusal = {
    status: 400,
    body: { error: { message: 'Agent tools (tools) are not currently enabled.' } },
  };
  expect(replies).toMatchObject([refusal, refusal, refusal]);
  expect((await save(tollgate, BASE)).status).toBe(201);
});

test('refuses an agent set-up or a stdio server whose limits would not hold', async () => {
  const tollgate = await startTollgate();
  const own = { name: 'own', command: 'node' };
  for (const [settings, problem] of [
    [
      { agent_setup: { hooks: true }, permissions: { allow: ['Bash(ls:*)'] } },
      'do not allow "Bash" as a whole',
    ],
    [
      { agent_setup: { mcp_servers: true }, permissions: { deny: ['Bash'] } },
      'do not allow "Bash" as a whole',
    ],
    [
      { harness: 'command', command: ['sh'], agent_setup: { hooks: true } },
      'no effect on an agent that command starts',
    ],
    [
      { harness: 'command', command: ['sh'], mcp_servers: [own], permissions: { deny: ['mcp__own__wipe'] } },
      'cannot be held',
    ],
    [{ mcp_servers: [{ name: 'own' }] }, 'url is missing'],
    [{ mcp_servers: [{ ...own, url: 'https://a.example' }] }, 'command has no effect beside url'],
    [{ mcp_servers: [{ ...own, secret: 'KEY' }] }, 'secret has no effect beside command'],
    [{ mcp_servers: [{ ...own, command: ['node', 'a.js'] }] }, 'Put its arguments in args'],
  ]) {
    const { body } = await tollgate.call('POST', '/v1/environments', {
      name: 'a',
      harness: 'claude-code',
      ...settings,
    });
    expect(body.error.message).toContain(problem);
  }
});
