import { describe, expect, it } from 'vitest';
import linear from '../../src/toolkits/linear/index.ts';
import { useToolkit } from '../support/apps.ts';
import { startHost } from '../support/hosts.ts';
import { ID, startLinearSchema } from '../support/linear-schema.ts';
import { sampleArguments } from '../support/sample-arguments.ts';

const UPLOAD = 'https://uploads.linear.app/a/b';
const USERS_TEXT = '"} $user\'s #text {';

async function describedLinear(values) {
  const server = await startLinearSchema(values);
  const uploads = await startHost('uploads.linear.app', (_request, response) => response.end('{ "log": 1 }'));
  const account = useToolkit(linear, {
    hosts: [server.host, uploads],
    scheme: 'API_KEY',
    values: { api_key: 'key-of-ada' },
  });
  return { ...server, ...account, uploads };
}

const day = '2026-01-31';
const samples = {
  ...{ due_date: day, start_date: day, target_date: day, updated_since: day },
  ...{ title: USERS_TEXT, body: USERS_TEXT, description: USERS_TEXT, query: USERS_TEXT, label: USERS_TEXT },
  ...{ name: USERS_TEXT, issue_id: USERS_TEXT, after: USERS_TEXT },
  color: '#5e6ad2',
  url: 'https://example.com',
  upload_url: undefined,
  query_or_mutation: 'mutation { issueArchive(id: "ENG-1") { success } }',
};

it.each(linear.tools)("$slug keeps to Linear's schema, with users' text only in variables", async (tool) => {
  const { run, errors, operations } = await describedLinear({ url: UPLOAD });
  for (const args of sampleArguments(tool, samples)) await run(tool.slug.replace('LINEAR_', ''), args);
  expect(errors).toEqual([]);

  const documents = operations().map(({ query }) => query);
  expect(documents.join()).not.toMatch(/word|user's/);
  const onlyReads = !documents.some((document) => document.startsWith('mutation'));
  expect(tool.tags.includes('readOnlyHint')).toBe(onlyReads);
  expect(tool.scopes.includes('write')).toBe(!onlyReads);
});

it.each(linear.triggers)("$slug keeps to Linear's schema, and reads only what is recent", async (trigger) => {
  const { app, errors, operations } = await describedLinear();
  await trigger.prepare({ team_id: ID }).start(app, Date.parse('2026-01-31T09:05:00Z'));
  expect(errors).toEqual([]);
  const filter = JSON.stringify(operations().at(-1).variables.filter);
  expect(filter).toContain(`"team":{"id":{"eq":"${ID}"}}`);
  expect(filter).toContain('{"gte":"2026-01-31T09:00:00.000Z"}');
});

it.each([
  [
    { assignee_id: 'me', state: 'open' },
    { assignee: { id: { eq: ID } }, state: { type: { nin: ['completed', 'canceled', 'duplicate'] } } },
  ],
  [
    { state: 'started', priority: 0 },
    { state: { type: { eq: 'started' } }, priority: { eq: 0 } },
  ],
  [
    { state: 'In Review', cycle_id: 'current' },
    { state: { name: { eqIgnoreCase: 'In Review' } }, cycle: { isActive: { eq: true } } },
  ],
  [
    { state: ID, project_id: 'word' },
    { state: { id: { eq: ID } }, project: { id: { eq: ID } } },
  ],
])('filters issues by %j', async (args, filter) => {
  const { run, errors, operations } = await describedLinear();
  await run('LIST_LINEAR_ISSUES', args);
  expect(errors).toEqual([]);
  expect(operations().at(-1).variables).toEqual({ filter, first: 25 });
});

it('notices a field, an argument and an input that are not in the schema', async () => {
  const { run, errors } = await describedLinear();
  for (const query_or_mutation of [
    '{ viewer { login } }',
    '{ issues(state: "open") { nodes { id } } }',
    'mutation { issueCreate(input: { teamId: "a", name: "b" }) { success } }',
  ]) {
    await expect(run('RUN_QUERY_OR_MUTATION', { query_or_mutation })).rejects.toThrow('answered 400');
  }
  expect(errors).toHaveLength(3);
});

it('fails when Linear says that a change was not made', async () => {
  const { run } = await describedLinear({ success: false });
  await expect(run('ARCHIVE_ISSUE', { issue_id: 'ENG-1' })).rejects.toThrow('did not carry out issueArchive');
});

describe('uploads', () => {
  it('downloads a file byte for byte, with the bare API key', async () => {
    const { see, uploads } = await describedLinear();
    expect(await see('GET_ATTACHMENT', { upload_url: UPLOAD })).toMatchObject({
      encoding: 'utf-8',
      content: '{ "log": 1 }',
    });
    expect(uploads.requests).toMatchObject([{ url: '/a/b', headers: { authorization: 'key-of-ada' } }]);
  });

  it("fetches no other address, not even the API's", async () => {
    const { see, host } = await describedLinear();
    const upload_url = 'https://api.linear.app/graphql?query={viewer{id}}';
    await expect(see('GET_ATTACHMENT', { upload_url })).rejects.toThrow('it was not fetched');
    expect(host.requests).toEqual([]);
  });
});
