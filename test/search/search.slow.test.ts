import { describe, expect, test } from 'vitest';
import { MINUTE } from '../../src/base/clock.ts';
import { parseConfig } from '../../src/server/config.ts';
import { startHost } from '../support/hosts.ts';
import { searchIn } from '../support/search.ts';
import { manualClock, startTollgate } from '../support/server.ts';

const TWO_APPS = { toolkits: ['github', 'slack'] };

describe('a result', () => {
  test('has schemas for the two best tools, and a pointer for each of the rest', async () => {
    const search = await searchIn(await startTollgate(), TWO_APPS);
    const { first, tool_schemas, text } = await search('post in #general', {
      search_strategy: 'tool_search',
    });
    expect(first.primary_tool_slugs).toEqual(['SLACK_SEND_MESSAGE', expect.any(String)]);
    expect(first.related_tool_slugs).toHaveLength(3);
    for (const slug of first.primary_tool_slugs) {
      expect(tool_schemas[slug]).toMatchObject({ hasFullSchema: true, input_schema: { type: 'object' } });
    }
    for (const slug of first.related_tool_slugs) {
      expect(tool_schemas[slug].input_schema).toBeUndefined();
      expect(tool_schemas[slug].schemaRef).toEqual({
        tool: 'COMPOSIO_GET_TOOL_SCHEMAS',
        args: { tool_slugs: [slug] },
      });
    }
    expect(text.length).toBeLessThan(10_000);
  });

  test.each([30_000, 14_000])('for twenty queries fits %i characters with nothing cut', async (limit) => {
    const tollgate = await startTollgate({ config: { limits: { tool_result_chars: limit } } });
    const queries = ['create', 'list', 'update', 'delete'].flatMap((verb) =>
      ['issue', 'message', 'channel', 'file', 'pull request'].map((thing) => `${verb} ${thing}`),
    );
    const { results, tool_schemas, text } = await (await searchIn(tollgate, TWO_APPS))(queries);
    expect(text).not.toContain('[cut');
    expect(results.map(({ use_case }) => use_case)).toEqual(queries);
    for (const { primary_tool_slugs } of results) expect(tool_schemas).toHaveProperty(primary_tool_slugs[0]);
  });

  test('`toolkits` narrows a search and never widens it', async () => {
    const search = await searchIn(await startTollgate(), TWO_APPS);
    expect((await search('post in #general', { toolkits: ['GitHub'] })).first.toolkits).toEqual(['github']);
    expect((await search('GMAIL_SEND_EMAIL', { toolkits: ['gmail'] })).first).toMatchObject({
      primary_tool_slugs: [],
      error: expect.stringContaining('Allow "gmail" in the `toolkits`'),
    });
    expect((await search('post', { toolkits: ['slak'] })).error).toContain('Did you mean "slack"?');
  });
});

describe('embeddings', () => {
  const KEY = 'sk-key-of-the-embeddings-endpoint';
  const GITHUB = { toolkits: ['github'] };
  /** No tool has these words. The scripted model takes them to mean a merge. */
  const BY_MEANING = 'zorble the quux';

  function answer({ body }, response) {
    const data = JSON.parse(body).input.map((text, index) => ({
      index,
      embedding: /zorble|github merge a pull request\./.test(text) ? [0.01, 0, 0.002] : [0.1, 0.9, 0.3],
    }));
    response.end(JSON.stringify({ data: data.toReversed() }));
  }

  async function start(respond, settings = {}, clock = undefined) {
    const endpoint = await startHost(undefined, respond);
    const search = {
      embeddings_url: `http://${endpoint.address}/v1/`,
      embeddings_model: 'small',
      api_key_env: 'EMBEDDINGS_KEY',
      wait_seconds: 60,
      ...settings,
    };
    const tollgate = await startTollgate({ config: { search }, variables: { EMBEDDINGS_KEY: KEY }, clock });
    const embedded = () => endpoint.requests.flatMap(({ body }) => JSON.parse(body).input);
    return { endpoint, tollgate, embedded, search: await searchIn(tollgate, GITHUB) };
  }

  test('find what words cannot, and each tool is embedded once, when a search first needs it', async () => {
    const { endpoint, embedded, search } = await start(answer);
    expect(endpoint.requests).toEqual([]);
    const { results } = await search([BY_MEANING, 'zorble the conflicts', 'github_get_an_issue']);
    expect(results[0].primary_tool_slugs[0]).toBe('GITHUB_MERGE_A_PULL_REQUEST');
    expect(results[1].primary_tool_slugs[0]).toBe('GITHUB_GET_A_PULL_REQUEST');
    expect(results[2].primary_tool_slugs[0]).toBe('GITHUB_GET_AN_ISSUE');
    expect(embedded()).toEqual([...new Set(embedded())]);
    expect(endpoint.requests[0]).toMatchObject({
      url: '/v1/embeddings',
      headers: { authorization: `Bearer ${KEY}` },
      body: expect.stringContaining('"model":"small"'),
    });
  });

  test('never bring back a tool that is filtered out', async () => {
    const { tollgate } = await start(answer);
    const search = await searchIn(tollgate, {
      ...GITHUB,
      tools: { github: { enable: ['GITHUB_LIST_COMMITS'] } },
    });
    expect(Object.keys((await search(BY_MEANING)).tool_schemas)).toEqual(['GITHUB_LIST_COMMITS']);
  });

  test('cover no more tools than the setting allows', async () => {
    const { embedded, search } = await start(answer, { max_embedded_tools: 7 });
    await search('list commits');
    expect(embedded()).toHaveLength(7 + 1);
  });

  test.each([
    ['a refusal', (response) => response.writeHead(401).end(`Wrong key: ${KEY}`), 'answered 401'],
    ['a web page', (response) => response.end(`<html>${KEY}`), 'one embedding for each text'],
    ['too few vectors', (response) => response.end('{"data":[]}'), 'one embedding for each text'],
    ['a cut connection', (response) => response.destroy(), 'closed the connection'],
  ])('after %s, words answer alone for a minute', async (_name, fail, reason) => {
    const clock = manualClock();
    let isBroken = true;
    const respond = (request, response) => (isBroken ? fail(response) : answer(request, response));
    const { tollgate, search } = await start(respond, { max_embedded_tools: 100 }, clock);
    expect((await search('list commits')).first.primary_tool_slugs[0]).toBe('GITHUB_LIST_COMMITS');
    expect(tollgate.logs.filter((line) => line.includes('embeddings failed'))).toEqual([
      expect.stringContaining(reason),
    ]);
    expect(tollgate.logs.join()).not.toContain(KEY);

    isBroken = false;
    expect((await search(BY_MEANING)).first.primary_tool_slugs).toEqual([]);
    clock.advance(MINUTE);
    expect((await search(BY_MEANING)).first.primary_tool_slugs[0]).toBe('GITHUB_MERGE_A_PULL_REQUEST');
  });

  test('a slow endpoint does not hold a search up', async () => {
    const { tollgate, search } = await start(() => {}, { wait_seconds: 0.01 });
    expect((await search('list commits')).first.primary_tool_slugs[0]).toBe('GITHUB_LIST_COMMITS');
    expect(tollgate.logs.join()).toContain('not ready in time');
  });

  test('half a setting stops the server from starting', async () => {
    const embeddings_url = 'http://127.0.0.1:1/v1';
    expect(() => parseConfig({ search: { embeddings_url } })).toThrow('search.embeddings_model is missing');
    expect(() => parseConfig({ search: { embeddings_model: 'small' } })).toThrow(
      'search.embeddings_url is missing',
    );
    const search = { embeddings_url, embeddings_model: 'small', api_key_env: 'UNSET' };
    await expect(startTollgate({ config: { search } })).rejects.toThrow(
      'names UNSET, which does not hold a key',
    );
  });
});
