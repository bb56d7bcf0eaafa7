import { expect, test } from 'vitest';
import { REPO } from '../support/hosts.ts';
import { startTollgate, startWithGitHub } from '../support/server.ts';

const TOML = { 'content-type': 'application/toml' };
const HEAD = 'name = "a"\nharness = "command"\ncommand = ["sh"]\n';
const previewOf = (tollgate, toml) => tollgate.post('/v1/environments/preview', toml, TOML);

test('lists the tools, hosts and secrets that a session then gets, and saves nothing', async () => {
  const { tollgate } = await startWithGitHub();
  await tollgate.post('/v1/secrets', { name: 'HF_TOKEN', value: 'hf_made_up_value' });
  const toml = `${HEAD}secrets = ["HF_TOKEN"]
    network.allow = ["docs.example.com"]
    mcp_servers = [{ name = "docs", url = "https://mcp.example.com/mcp", secret = "HF_TOKEN" }]
    [tools.composio]
    toolkits = ["GitHub", "slack"]
    tools.github.enable = ["GITHUB_LIST_REPOSITORY_ISSUES", "GITHUB_CREATE_AN_ISSUE"]
    tags = ["readOnlyHint"]
    require_approval.tags = ["createHint"]`;
  const { problem, grants } = await previewOf(tollgate, toml);
  const [github, slack] = ['github', 'slack'].map((slug) =>
    grants.toolkits.find((each) => each.slug === slug),
  );
  expect([problem, grants.other_toolkits, github.needs_account, slack.needs_account]).toEqual([
    null,
    null,
    false,
    true,
  ]);
  expect(Object.fromEntries(github.tools.map(({ slug, needs_approval }) => [slug, needs_approval]))).toEqual({
    GITHUB_CREATE_AN_ISSUE: true,
    GITHUB_LIST_REPOSITORY_ISSUES: false,
  });
  expect(new Set(slack.tools.map(({ tags }) => tags.includes('readOnlyHint')))).toEqual(new Set([true]));
  expect(grants.hosts.map(({ host }) => host)).toEqual([
    'docs.example.com',
    'huggingface.co',
    'mcp.example.com',
  ]);
  expect(grants.secrets).toEqual([
    {
      name: 'HF_TOKEN',
      is_stored: true,
      bindings: [{ host: 'huggingface.co' }, { host: 'mcp.example.com', path: '/mcp' }],
    },
  ]);
  expect((await tollgate.get('/v1/environments')).data).toEqual([]);

  const { id } = await tollgate.post('/v1/environments', toml, TOML);
  const session = tollgate.session((await tollgate.post('/v1/sessions', { environment_id: id })).id);
  const calls = ['GITHUB_LIST_REPOSITORY_ISSUES', 'GITHUB_GET_THE_AUTHENTICATED_USER'];
  const { data } = await session.execute(calls.map((tool_slug) => ({ tool_slug, arguments: REPO })));
  expect(data.results.map(({ error_code }) => error_code)).toEqual([undefined, 'tool_not_allowed']);
});

test('sums up an open catalog, and grants no app tool that a rule leaves no way to run', async () => {
  const tollgate = await startTollgate();
  const open = await previewOf(
    tollgate,
    `${HEAD}[tools.composio]\ntoolkits.disable = ["slack"]\ntags.disable = ["destructiveHint"]`,
  );
  const { slugs, ...tags } = open.grants.other_toolkits;
  expect([slugs.includes('gmail'), slugs.includes('slack'), tags]).toEqual([
    true,
    false,
    { with_tags: null, without_tags: ['destructiveHint'] },
  ]);
  const denied = await previewOf(
    tollgate,
    `${HEAD}permissions.deny = ["mcp__composio__COMPOSIO_MULTI_EXECUTE_TOOL"]\ntools.composio.toolkits = ["slack"]`,
  );
  expect(denied.grants.toolkits).toMatchObject([{ slug: 'slack', tools: [] }]);
});

test('places each problem on its line, in the words that saving would use', async () => {
  const tollgate = await startTollgate();
  const server = (name, url) => `[[mcp_servers]]\nname = "${name}"\nurl = "${url}"\n`;
  const cases = [
    [4, `${HEAD}model = sonnet`],
    [6, `${HEAD}\n[network]\nalow = []`],
    [4, `${HEAD}tools.composio.toolkits = ["githb"]`],
    [7, `${HEAD}[tools.composio]\ntoolkits = [\n  "github",\n  "slak",\n]`],
    [9, HEAD + server('a', 'https://a.example/mcp') + server('b', 'nonsense')],
    [4, `${HEAD}secrets = ["MISSING"]`],
    [null, 'name = "a"'],
  ];
  for (const [line, clean] of cases) {
    const { message } = (await tollgate.call('POST', '/v1/environments', clean, TOML)).body.error;
    for (const toml of [clean, `\ufeff${clean.replaceAll('\n', '\r\n')}`]) {
      const { problem, grants } = await previewOf(tollgate, toml);
      expect(problem, toml).toMatchObject({ line, message });
      expect(grants !== null).toBe(problem.code === 'missing_secret');
    }
  }
});
