import { expect, test } from 'vitest';
import jira from '../../src/toolkits/jira/index.ts';
import { POPULAR } from '../../src/toolkits/popular.ts';
import { description } from '../support/descriptions.ts';
import { startTollgate } from '../support/server.ts';

const slugsOf = (items) => items.map(({ slug }) => slug);
const runsOf = (values) => values.filter((value, index) => index === 0 || value !== values[index - 1]);

test("an app's list leads with its important tools, and ends with the compiled", async () => {
  const tollgate = await startTollgate();
  const list = async (query) => (await tollgate.get(`/api/v3.1/tools?toolkit_slug=jira&${query}`)).items;
  const important = slugsOf(jira.tools.filter(({ isImportant }) => isImportant));
  expect(important).toContain('JIRA_CREATE_ISSUE');

  // Composio's SDK sends the first for `tools.get(user, { toolkits: ['jira'] })`.
  expect(slugsOf(await list('important=true'))).toEqual(slugsOf(jira.tools));
  expect(slugsOf(await list(`limit=${important.length}`))).toEqual(important);
  expect(runsOf((await list(`limit=${jira.tools.length + 3}`)).map(({ kind }) => kind))).toEqual([
    'written',
    'compiled',
  ]);
});

test('toolkits are listed by kind, the popular apps first, and count their tools by kind', async () => {
  const tollgate = await startTollgate();
  await tollgate.post('/v1/toolkits/upload', description({ '/orders': { get: { operationId: 'list' } } }));
  const { items } = await tollgate.get('/api/v3.1/toolkits');
  expect(runsOf(items.map(({ kind }) => kind))).toEqual(['written', 'imported', 'vendor_mcp', 'compiled']);
  expect(slugsOf(items).slice(0, 10)).toEqual(POPULAR.slice(0, 10));

  const counts = Object.fromEntries(items.map(({ slug, tools_by_kind }) => [slug, tools_by_kind]));
  expect(counts).toMatchObject({
    jira: { written: jira.tools.length, compiled: expect.toSatisfy((count) => count > 400), imported: 0 },
    hetzner: { written: 0, compiled: 141, imported: 0 },
    shop: { written: 0, compiled: 0, imported: 1 },
  });
  const miscounted = items.filter(
    ({ meta, tools_by_kind: { written, compiled, imported } }) =>
      written + compiled + imported !== meta.tools_count,
  );
  expect(slugsOf(miscounted)).toEqual([]);
  expect(slugsOf((await tollgate.get('/api/v3.1/toolkits?kind=imported')).items)).toEqual(['shop']);
});
