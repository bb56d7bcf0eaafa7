import { describe, expect, test } from 'vitest';
import { searchIn } from '../support/search.ts';
import { startTollgate } from '../support/server.ts';

const MARKDOWN = { 'content-type': 'text/markdown' };
const TWO_APPS = { toolkits: ['github', 'slack'] };
const SKILL = `# Hotfix drill

Merge an urgent fix and warn the people on call.

## Steps

1. Merge with \`GITHUB_MERGE_A_PULL_REQUEST\`.
2. Tell #oncall with \`SLACK_SEND_MESSAGE\`.

## Pitfalls

- Never on a Friday.
`;

describe('/v1/skills', () => {
  test('saves, replaces by name, lists, shows and deletes', async () => {
    const tollgate = await startTollgate();
    const saved = await tollgate.post('/v1/skills', SKILL, MARKDOWN);
    expect(saved).toMatchObject({
      source: 'workspace',
      name: 'hotfix-drill',
      tools: ['GITHUB_MERGE_A_PULL_REQUEST', 'SLACK_SEND_MESSAGE'],
      markdown: SKILL,
    });
    const markdown = SKILL.replace('Friday', 'Sunday');
    const replaced = await tollgate.post('/v1/skills', { markdown }, { 'content-type': 'application/json' });
    expect(replaced).toMatchObject({ id: saved.id, pitfalls: ['Never on a Sunday.'] });
    expect((await tollgate.get('/v1/skills')).data).toEqual([replaced]);
    expect(await tollgate.get('/v1/skills/hotfix-drill')).toEqual(replaced);

    expect(await tollgate.delete(`/v1/skills/${saved.id}`)).toEqual({ id: saved.id, deleted: true });
    expect((await tollgate.call('GET', `/v1/skills/${saved.id}`)).status).toBe(404);
  });

  test('a bad skill is refused with its cause, and the saved one stays', async () => {
    const tollgate = await startTollgate();
    const saved = await tollgate.post('/v1/skills', SKILL, MARKDOWN);
    for (const [body, code, message] of [
      [SKILL.replace('SEND_MESSAGE', 'SEND_MSG'), 'invalid_skill', 'Did you mean "SLACK_SEND_MESSAGE"?'],
      [Buffer.from(SKILL, 'utf16le'), 'invalid_skill', 'not UTF-8'],
      [Buffer.from(`${SKILL}- Café`, 'latin1'), 'invalid_skill', 'not UTF-8'],
      [SKILL.replaceAll('\n', ''), 'invalid_skill', '--data-binary'],
      [SKILL.padEnd(64 * 1024 + 1), 'request_too_large', 'limits.skill_bytes'],
    ]) {
      const { error } = (await tollgate.call('POST', '/v1/skills', body, MARKDOWN)).body;
      expect(error).toMatchObject({ code, message: expect.stringContaining(message) });
    }
    expect((await tollgate.get('/v1/skills')).data).toEqual([saved]);
  });

  test('built-in skills can be read and not deleted', async () => {
    const tollgate = await startTollgate();
    const { data } = await tollgate.get('/v1/skills?source=built_in&limit=2');
    expect(await tollgate.get(`/v1/skills?source=built_in&limit=1&after=${data[0].id}`)).toMatchObject({
      data: [data[1]],
      has_more: true,
    });
    expect(await tollgate.get(`/v1/skills/${data[0].name}`)).toEqual(data[0]);
    expect((await tollgate.call('DELETE', `/v1/skills/${data[0].id}`)).body.error.message).toContain(
      'is built in',
    );
  });
});

describe('in search results', () => {
  test('a skill comes once, with its tools, unless the search asks for tools alone', async () => {
    const tollgate = await startTollgate();
    await tollgate.post('/v1/skills', SKILL, MARKDOWN);
    const search = await searchIn(tollgate, TWO_APPS);
    const { results, tool_schemas } = await search(['list branches', 'run the hotfix drill', 'hotfix drill']);
    expect(results.map(({ known_pitfalls }) => known_pitfalls)).toEqual([
      undefined,
      ['Never on a Friday.'],
      undefined,
    ]);
    expect(results[1]).toMatchObject({
      recommended_plan_steps: [
        'Merge with `GITHUB_MERGE_A_PULL_REQUEST`.',
        'Tell #oncall with `SLACK_SEND_MESSAGE`.',
      ],
      difficulty: 'easy',
    });
    expect(Object.keys(tool_schemas)).toEqual(
      expect.arrayContaining(['GITHUB_MERGE_A_PULL_REQUEST', 'SLACK_SEND_MESSAGE']),
    );
    expect((await search('hotfix drill', { search_strategy: 'tool_search' })).text).not.toContain('Friday');
  });

  test('a skill stays away unless the filters allow all of its tools', async () => {
    const tollgate = await startTollgate();
    await tollgate.post('/v1/skills', SKILL, MARKDOWN);
    for (const filters of [
      { toolkits: ['github'] },
      { ...TWO_APPS, tools: { slack: { disable: ['SLACK_SEND_MESSAGE'] } } },
    ]) {
      expect((await (await searchIn(tollgate, filters))('hotfix drill')).text).not.toMatch(
        /Friday|SLACK_SEND_MESSAGE/,
      );
    }
  });

  test("a workspace's skill replaces the built-in one of its name, for that workspace alone", async () => {
    const tollgate = await startTollgate();
    const stranger = tollgate.as((await tollgate.post('/v1/workspaces', { name: 'other' })).api_key.key);
    const { id } = await tollgate.post(
      '/v1/skills',
      SKILL.replace('Hotfix drill', 'Review a pull request'),
      MARKDOWN,
    );
    const builtIn = await stranger.get('/v1/skills/review-a-pull-request');
    const pitfallsFor = async (api) =>
      (await (await searchIn(api, TWO_APPS))('review PR 12')).first.known_pitfalls;

    expect(await pitfallsFor(tollgate)).toEqual(['Never on a Friday.']);
    expect(await pitfallsFor(stranger)).toEqual(builtIn.pitfalls);
    expect((await stranger.get('/v1/skills')).data).toEqual([]);
    expect((await stranger.call('DELETE', `/v1/skills/${id}`)).status).toBe(404);
  });
});
