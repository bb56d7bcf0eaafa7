import { readFileSync } from 'node:fs';
import { Ajv } from 'ajv';
import { expect, it } from 'vitest';
import github from '../../src/toolkits/github/index.ts';
import { useToolkit } from '../support/apps.ts';
import { startHost } from '../support/hosts.ts';
import githubDescription from '../support/programs/github-description.ts';
import { sampleArguments } from '../support/sample-arguments.ts';

// Each request is held against GitHub's own description, and answered with the example that it gives.

const description = JSON.parse(readFileSync(githubDescription(), 'utf8'));
const resolve = (node) =>
  node?.$ref
    ?.slice(2)
    .split('/')
    .reduce((parent, key) => parent[key], description) ?? node;
const ajv = new Ajv({ strict: false, validateFormats: false, logger: false });

const operations = Object.entries(description.paths)
  .flatMap(([template, methods]) =>
    Object.entries(methods).map(([method, operation]) => {
      const parameters = (operation.parameters ?? []).map(resolve);
      const mayHoldSlashes = (name) =>
        parameters.some((each) => each.name === name && each['x-multi-segment']);
      const pattern = template.replace(/\{([\w-]+)\}/g, (_place, name) =>
        mayHoldSlashes(name) ? '.+' : '[^/]+',
      );
      const literals = template.replace(/\{.*?\}/g, '').length;
      return {
        ...operation,
        method: method.toUpperCase(),
        parameters,
        pattern: new RegExp(`^${pattern}$`),
        literals,
      };
    }),
  )
  .sort((a, b) => b.literals - a.literals);

/** With its references filled in, and refusing the fields that it does not name. */
function closed(node) {
  if (Array.isArray(node)) return node.map(closed);
  if (typeof node !== 'object' || node === null) return node;
  const schema = Object.fromEntries(
    Object.entries(resolve(node)).map(([key, value]) => [key, closed(value)]),
  );
  if (schema.nullable && !schema.type)
    return { anyOf: [{ type: 'null' }, { ...schema, nullable: undefined }] };
  return schema.type === 'object' && schema.properties ? { additionalProperties: false, ...schema } : schema;
}

function checksOf(operation) {
  const inQuery = operation.parameters.filter((each) => each.in === 'query');
  const query = {
    type: 'object',
    properties: Object.fromEntries(inQuery.map(({ name, schema }) => [name, schema])),
    required: inQuery.filter(({ required }) => required).map(({ name }) => name),
  };
  const body = resolve(operation.requestBody)?.content['application/json'].schema ?? {
    type: 'object',
    properties: {},
  };
  return { query: ajv.compile(closed(query)), body: ajv.compile(closed(body)), inQuery };
}

function problemsWith(operation, { searchParams }, text) {
  if (!operation) return ['There is no such operation.'];
  if (operation.deprecated) return ['It is deprecated.'];
  operation.checks ??= checksOf(operation);
  const { query, body, inQuery } = operation.checks;
  const isText = (name) => resolve(inQuery.find((each) => each.name === name)?.schema)?.type === 'string';
  const values = Object.fromEntries(
    [...searchParams].map(([name, value]) => [
      name,
      !isText(name) && /^(\d+|true|false)$/.test(value) ? JSON.parse(value) : value,
    ]),
  );
  return [...(query(values) ? [] : query.errors), ...(body(JSON.parse(text || '{}')) ? [] : body.errors)];
}

function exampleOf({ responses }) {
  const [status, response] = Object.entries(responses).find(([code]) => code.startsWith('2')) ?? [200, {}];
  const [example] = Object.values(resolve(response).content?.['application/json']?.examples ?? {});
  const value = resolve(example)?.value;
  return { status: Number(status), body: value?.$ref ? resolve(value).value : value };
}

async function describedGitHub() {
  const problems = [];
  const { address, requests } = await startHost(undefined, ({ method, url, body }, response) => {
    const target = new URL(url, 'http://github');
    // The description says in words that the root directory has no path.
    const path = target.pathname.replace(/\/contents$/, '/contents/root');
    const operation = operations.find((each) => each.method === method && each.pattern.test(path));
    problems.push(...problemsWith(operation, target, body).map((problem) => ({ method, url, problem })));
    const example = operation ? exampleOf(operation) : { status: 404 };
    response.writeHead(example.status).end(JSON.stringify(example.body));
  });
  return { ...useToolkit(github, { baseUrl: `http://${address}` }), problems, requests };
}

const day = '2026-01-31';
const samples = {
  ...{
    since: day,
    until: day,
    before: day,
    due_on: day,
    last_read_at: day,
    created_since: day,
    updated_since: day,
  },
  ...{ date: day, author__date: day, committer__date: day },
  ref: 'heads/feature/x',
  basehead: 'main...feature/x',
  path: 'docs/a.md',
  color: 'd73a4a',
  permission: 'push',
  milestone: 1,
  encoding: 'utf-8',
  inputs: { stage: 'prod' },
};

it.each(github.tools)('$slug sends what GitHub describes, and its tags are true', async (tool) => {
  const { run, problems, requests } = await describedGitHub();
  const action = tool.slug.replace('GITHUB_', '');
  for (const args of sampleArguments(tool, samples)) {
    const { seen } = await run(action, args);
    expect(seen).not.toEqual({});
    expect(JSON.stringify(seen)).not.toMatch(/"(node_id|_links|avatar_url)":/);
    expect(() => tool.prepare({ ...args, colour: 1 })).toThrow('colour is not a known key.');
  }
  expect(problems).toEqual([]);

  const onlyReads = requests.every(({ method, url }) => method === 'GET' || url.endsWith('/generate-notes'));
  expect(tool.tags.includes('readOnlyHint')).toBe(onlyReads);
  expect(tool.tags.some((tag) => /create|update|destructive/.test(tag))).toBe(!onlyReads);
  if (action.startsWith('DELETE_')) expect(tool.tags).toContain('destructiveHint');
});

it.each(github.triggers)('$slug polls as GitHub describes', async (trigger) => {
  const { app, problems } = await describedGitHub();
  const { start, poll } = trigger.prepare({ owner: 'mona', repo: 'app' });
  const cursor = await start(app, 0);
  expect((await poll(app, cursor, 0)).events).toEqual([]);

  // From before the examples' time, they are events.
  const window = { since: 0, seen: {} };
  const earlier = Array.isArray(cursor) ? [[cursor[0][0], 'older']] : { ...window, window, heads: {} };
  const { events } = await poll(app, earlier, 0);
  // The only example of an issue is a pull request.
  expect(events.length > 0).toBe(trigger.slug !== 'GITHUB_ISSUE_ADDED_EVENT');
  expect(problems).toEqual([]);
});

it('notices a path, a parameter, a value and a field that GitHub does not describe', async () => {
  const { app, problems } = await describedGitHub();
  const path = '/repos/mona/app/issues';
  await expect(app({ method: 'GET', path: '/repos/mona/app/tickets' })).rejects.toThrow('404');
  await app({ method: 'GET', path, query: { status: 'open' } });
  await app({ method: 'GET', path, query: { state: 'done' } });
  await app({ method: 'POST', path, body: { title: 'Title', text: 'Body' } });
  expect(problems).toHaveLength(4);
});
