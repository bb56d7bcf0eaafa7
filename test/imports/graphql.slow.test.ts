import { createRequire } from 'node:module';
import { gzipSync } from 'node:zlib';
import { zipSync } from 'fflate';
import { createSchema, createYoga } from 'graphql-yoga';
import { expect, test } from 'vitest';
import { startHost } from '../support/hosts.ts';
import { connect, runTool, toolsOf } from '../support/imports.ts';
import { startTollgate } from '../support/server.ts';

// An import would give another copy of the library than the one that Yoga has.
const { GraphQLError, NoSchemaIntrospectionCustomRule } = createRequire(import.meta.url)('graphql');

const TOKEN = 'the-token-of-the-orchard';
const ENDPOINT = 'https://api.orchard.test/graphql';
const SDL = `
  type Grower { name: String }
  type Tree { id: ID!, variety: String!, height: Float }
  input Which @oneOf { id: ID, variety: String }
  type Query { viewer: Grower, "Every tree of the orchard." trees: [Tree!]!, tree(by: Which!): Tree }
  type TreeMutations { "Plants a sapling." create(variety: String!): Tree, deleteAll: Int }
  type Mutation { trees: TreeMutations }
  type Subscription { ripened: Tree }`;

function fail(message, code) {
  throw new GraphQLError(message, { extensions: { code } });
}

/** graphql-yoga. `state.gate` may answer in its place, and `state.token` is what `viewer` and `trees` want. */
async function startOrchard(state = {}) {
  const trees = [];
  const signedIn =
    (value) =>
    (_parent, _args, { request }) =>
      !state.token || request.headers.get('authorization') === `Bearer ${state.token}`
        ? value
        : fail('Sign in first', 'UNAUTHENTICATED');
  const resolvers = {
    Query: {
      viewer: signedIn({ name: 'Ada' }),
      trees: signedIn(trees),
      tree: (_parent, { by }) => trees.find(({ id }) => id === by.id) ?? fail('No such tree'),
    },
    Tree: { height: ({ variety }) => (variety === 'Fig' ? fail('Not measured') : 2) },
    Mutation: { trees: () => ({}) },
    TreeMutations: {
      create: (_parent, { variety }) => trees[trees.push({ id: String(trees.length + 1), variety }) - 1],
      deleteAll: () => trees.splice(0).length,
    },
  };
  const plugins = [
    {
      onValidate: ({ addValidationRule }) =>
        state.isHidden && addValidationRule(NoSchemaIntrospectionCustomRule),
    },
  ];
  const yoga = createYoga({
    schema: createSchema({ typeDefs: SDL, resolvers }),
    plugins,
    logging: false,
    parserAndValidationCache: false,
    maskedErrors: false,
  });
  return startHost('api.orchard.test', async (request, response) => {
    const { method, url, headers, body } = request;
    if (url === '/schema.graphql') return response.writeHead(method === 'GET' ? 200 : 405).end(SDL);
    const [status, json] = state.gate?.(request) ?? [];
    if (status)
      return response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(json));
    const reply = await yoga.fetch(`https://api.orchard.test${url}`, { method, headers, body: body || null });
    response.writeHead(reply.status, Object.fromEntries(reply.headers)).end(await reply.text());
  });
}

test('an endpoint that wants an account is imported, searched, filtered and called', async () => {
  const state = { token: TOKEN, gate: ({ headers }) => (headers.authorization ? [] : [401, {}]) };
  const orchard = await startOrchard(state);
  const tollgate = await startTollgate({ hosts: [orchard] });
  const waiting = {
    slug: 'orchard',
    kind: 'graphql',
    status: 'needs_account',
    auth_schemes: ['BEARER_TOKEN'],
  };
  expect(await tollgate.post('/v1/toolkits', { graphql_url: ENDPOINT })).toMatchObject(waiting);
  state.gate = ({ headers }) =>
    headers.authorization ? [] : [200, { errors: [{ message: 'Not authenticated' }] }];
  expect(await tollgate.post('/v1/toolkits', { slug: 'orchard' })).toMatchObject(waiting);

  await connect(tollgate, 'orchard', TOKEN);
  expect(await tollgate.post('/v1/toolkits', { slug: 'orchard' })).toMatchObject({
    status: 'ready',
    tools_count: 5,
    skipped: [{ operation: 'subscription ripened' }],
    options: { graphql_url: ENDPOINT },
  });
  const mistyped = { token: 'a-mistyped-token', verify: true };
  await expect(tollgate.post('/v1/integrations/composio/orchard/connect', mistyped)).rejects.toThrow(
    'token_rejected',
  );
  expect((await toolsOf(tollgate, 'orchard')).ORCHARD_TREE.input_parameters.properties.by.maxProperties).toBe(
    1,
  );

  const run = (slug, args) => runTool(tollgate, `ORCHARD_${slug}`, args);
  expect((await run('TREES_CREATE', { variety: 'Pear' })).data).toEqual({
    trees: { create: { id: '1', variety: 'Pear', height: 2 } },
  });
  expect(await run('TREES_CREATE', { variety: 'Fig' })).toMatchObject({
    successful: true,
    data: { errors: [{ message: 'Not measured' }], trees: { create: { id: '2', height: null } } },
  });
  expect((await run('TREE', { by: { id: 1 }, select: 'variety' })).data).toEqual({
    tree: { variety: 'Pear' },
  });
  expect((await run('TREE', { by: { id: 9 } })).error).toBe(
    'api.orchard.test reported a failure: No such tree',
  );

  const sessions = '/api/v3.1/tool_router/session';
  const user_id = (await tollgate.get('/v1/me')).workspace.id;
  const open = async (filters) =>
    `${sessions}/${(await tollgate.post(sessions, { user_id, ...filters })).session_id}`;
  const found = await tollgate.post(`${await open()}/search`, {
    queries: [{ use_case: 'plant a sapling in the orchard' }],
  });
  expect(found.results[0].primary_tool_slugs[0]).toBe('ORCHARD_TREES_CREATE');
  const reader = await open({ tags: ['readOnlyHint'] });
  const execute = (tool_slug) => tollgate.call('POST', `${reader}/execute`, { tool_slug, arguments: {} });
  expect(JSON.stringify((await execute('ORCHARD_TREES_DELETE_ALL')).body)).toContain(
    'is not allowed in this session',
  );
  expect((await execute('ORCHARD_TREES')).body.data.trees).toHaveLength(2);

  state.token = 'another-token';
  expect(JSON.stringify((await execute('ORCHARD_TREES')).body)).toContain('no longer accepts its credential');
  const { items } = await tollgate.get('/api/v3.1/connected_accounts');
  expect(items.map(({ status }) => status)).toEqual(['EXPIRED']);
});

test('an older server is asked for less, and one that hides its schema takes an upload', async () => {
  const state = {
    gate: ({ body }) =>
      body.includes('isOneOf') ? [400, { errors: [{ message: 'Cannot query field "isOneOf"' }] }] : [],
  };
  const tollgate = await startTollgate({ hosts: [await startOrchard(state)] });
  const first = await tollgate.post('/v1/toolkits', {
    graphql_url: ENDPOINT,
    name: 'Orchard',
    auth: 'bearer',
  });
  expect(first).toMatchObject({ status: 'ready', tools_count: 5, auth_schemes: ['BEARER_TOKEN'] });
  await connect(tollgate, 'orchard', TOKEN);

  state.isHidden = true;
  await expect(tollgate.post('/v1/toolkits', { slug: 'orchard' })).rejects.toThrow(
    'The endpoint has introspection switched off. Upload its schema',
  );
  const file = `\uFEFF${SDL}\nextend type Query @internal { ping: Int }`.replaceAll('\n', '\r\n');
  for (const [text, tools_count] of [
    [file, 6],
    [SDL, 5],
  ]) {
    expect(await tollgate.post('/v1/toolkits/upload?slug=orchard', text)).toMatchObject({
      id: first.id,
      kind: 'graphql',
      tools_count,
      options: { name: 'Orchard', auth: 'bearer', base_url: ENDPOINT },
    });
  }
  const upload = (bytes, query = '') =>
    tollgate.post(`/v1/toolkits/upload?slug=orchard${query}`, Buffer.from(bytes));
  const archive = zipSync({
    'v2/schema.graphql': Buffer.from(SDL),
    'v2/more.graphql': Buffer.from('extend type Query { ping: Int }'),
    'v1.graphql': Buffer.from('type Query { old: Int }'),
  });
  expect(await upload(archive, '&entry=v2')).toMatchObject({
    tools_count: 6,
    notes: expect.arrayContaining(['The schema was read from v2/more.graphql, v2/schema.graphql.']),
  });
  expect(await upload(gzipSync(SDL))).toMatchObject({
    tools_count: 5,
    notes: expect.arrayContaining([expect.stringContaining('entry has no effect')]),
  });
  expect((await runTool(tollgate, 'ORCHARD_VIEWER')).data).toEqual({ viewer: { name: 'Ada' } });
});

test('a schema behind a URL needs its endpoint', async () => {
  const tollgate = await startTollgate({ hosts: [await startOrchard()] });
  const url = 'https://api.orchard.test/schema.graphql';
  await expect(tollgate.post('/v1/toolkits', { graphql_url: url })).rejects.toThrow(
    'give the endpoint as base_url',
  );
  await expect(tollgate.post('/v1/toolkits', { openapi_url: url })).rejects.toThrow('base_url is missing');
  expect(await tollgate.post('/v1/toolkits', { graphql_url: url, base_url: ENDPOINT })).toMatchObject({
    slug: 'orchard',
    kind: 'graphql',
    url,
    base_url: ENDPOINT,
    notes: expect.arrayContaining([expect.stringContaining('calls carry no credential')]),
  });
  expect((await runTool(tollgate, 'ORCHARD_TREES')).data).toEqual({ trees: [] });
});
