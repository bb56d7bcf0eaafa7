import { buildSchema, introspectionFromSchema, parse, validate } from 'graphql';
import { expect, test } from 'vitest';
import { ExactNumber } from '../../base/json.ts';
import { AppRefusal } from '../toolkit/app.ts';
import { compileSchema as compileFiles } from './compile/compile.ts';
import { FAILURES } from './failures.ts';
import { schemaInArchive } from './files.ts';
import { identify } from './identify.ts';
import { isGraphql } from './recognise.ts';
import { callOf } from './run/call.ts';
import { resultOf } from './run/result.ts';

const SDL = `
  "A moment, as ISO 8601." scalar DateTime
  scalar Long
  scalar Upload
  enum State { "Not yet done." OPEN CLOSED }
  input Filter { state: State, owner: ID, since: DateTime, and: [Filter!] }
  input Which @oneOf { id: ID, title: String }
  interface Node { id: ID! }
  type Money { amount: Float, currency: String }
  type User implements Node { id: ID!, name: String, state: String, apiToken: String, avatar(size: Int!): String }
  type Card implements Node {
    id: ID!, state: State!, owner: User, cost: Money, watchers: [User], old: Int @deprecated
    cards(first: Int): CardConnection, query: Query, actions: CardMutations
  }
  union Hit = Card | User
  type PageInfo { hasNextPage: Boolean!, endCursor: String }
  type CardEdge { cursor: String, node: Card }
  type CardConnection { nodes: [Card], edges: [CardEdge], pageInfo: PageInfo! }
  type UserError { field: [String], message: String }
  type CardPayload { card: Card, userErrors: [UserError!]!, query: Query }
  type CardMutations { purge: Boolean, rename(id: ID, title: String!): Card }
  type Query {
    "One card." card(by: Which!): Card
    cards(first: Int, last: Int, before: String, filter: Filter, above: Long = 12345678901234567890): CardConnection
    search(select: String): [Hit]
    relay: Query
    sneak: CardMutations
  }
  type Mutation {
    createCard(title: String!, cover: Upload): CardPayload
    attach(file: Upload!): Card
    card(id: ID!): CardMutations
  }
  type Subscription { changed: Card }`;

const compileSchema = (text, slug) => compileFiles([{ text }], slug);
const compiled = compileSchema(SDL, 'app');
const schema = buildSchema(SDL);
const call = (slug) => callOf(compiled.details.types, compiled.details.operations[slug]);

function sent(slug, args) {
  const { body } = call(slug).request(args);
  expect(validate(schema, parse(body.query))).toEqual([]);
  return body;
}

const toolsIn = (sdl) => compileSchema(sdl, 'app').tools;

test('each field becomes a tool, or is reported', () => {
  expect(compiled.tools.map(({ slug, tags, description }) => `${slug} ${tags[0]} ${description}`)).toEqual([
    'APP_CARD readOnlyHint Get card. One card.',
    'APP_CARDS readOnlyHint List cards.',
    'APP_SEARCH readOnlyHint Search.',
    'APP_CREATE_CARD createHint Create card.',
    'APP_CARD_PURGE destructiveHint Card purge.',
    'APP_CARD_RENAME updateHint Card rename.',
  ]);
  expect(compiled.report).toEqual({
    skipped: [
      { operation: 'query relay', reason: 'It only leads back to Query.' },
      { operation: 'mutation attach', reason: 'It needs a file, which cannot be sent.' },
      { operation: 'query sneak', reason: 'It leads to the mutations of CardMutations.' },
      { operation: 'subscription changed', reason: 'A tool cannot wait for events.' },
    ],
    notes: [
      'createCard.cover takes a file, which cannot be sent, so it is left out.',
      'The mutation card was taken as a group, so each of its fields is a tool.',
      'Fields that lead to other operations cannot be selected: Card.query, Card.actions, CardPayload.query.',
    ],
  });
});

test('a schema gives the same tools in every form that it is saved in', () => {
  const introspection = introspectionFromSchema(schema);
  const extended = SDL.replace('type Query {', 'extend type Query @cost(weight: 1) {').replace(
    'relay:',
    '} type Query { relay:',
  );
  const forms = [
    JSON.stringify(introspection),
    JSON.stringify({ extensions: {}, data: introspection }),
    `# Cards\r\n${extended.replaceAll('\n', '\r\n')}`,
  ];
  for (const text of forms) {
    expect(isGraphql(text)).toBe(true);
    expect(compileSchema(text, 'app')).toEqual(compiled);
  }
  for (const text of [
    'type: object',
    '# type A\nopenapi: 3.1.0',
    '"openapi": "3"',
    '{"paths": {"__schema": 1}}',
    '',
  ])
    expect(isGraphql(text)).toBe(false);
});

test.each([
  ['type Query {\n  a: Int\n  b Int }', 'at line 3, column 5'],
  ['type Query { a: Missing }', 'uses the type Missing and does not define it'],
  ['query Mine { me { id } }', 'A file of queries is not a schema'],
  [
    '{"data": {"__schema": {"types": [{"name": "Query"}]}}}',
    'not the whole result of an introspection query',
  ],
])('a faulty schema is refused with its cause: %s', (text, cause) => {
  expect(() => compileSchema(text, 'app')).toThrow(cause);
});

test('a schema may be in several files, and a choice among them is never guessed', async () => {
  const introspection = JSON.stringify(introspectionFromSchema(buildSchema('type Query { old: Int }')));
  const openapi = '{"openapi": "3.1.0", "paths": {"/": {}}}';
  const parts = {
    'api-1/v2/root.graphql': '\uFEFFtype Query { user: User }',
    'api-1/v2/users/user.GQL': 'type User { id: ID }\r\nextend type Query { count: Int }',
    'api-1/v2/empty.graphqls': '# Nothing yet\n',
    'api-1/v2/mine.graphql': 'query { user { id } }',
    'api-1/node_modules/other/schema.graphql': 'type Query { foreign: Int }',
    'api-1/v1.json': introspection,
  };
  async function slugsIn(more, entry, base = parts) {
    const archive = new Map(
      Object.entries({ ...base, ...more }).map(([path, text]) => [path, Buffer.from(text)]),
    );
    const files = await schemaInArchive(archive, entry);
    return files.length > 0 ? compileFiles(files, 'app').tools.map(({ slug }) => slug) : 'no schema';
  }
  const both = { 'api-1/rest.json': openapi };
  expect(await slugsIn()).toEqual(['APP_USER', 'APP_COUNT']);
  expect(await slugsIn(both, './v2/')).toEqual(['APP_USER', 'APP_COUNT']);
  expect(await slugsIn(both, 'api-1/v1.json')).toEqual(['APP_OLD']);
  expect(await slugsIn(both, 'rest.json')).toBe('no schema');
  expect(await slugsIn({ ...both, 'example.graphql': '{ a }' }, undefined, {})).toBe('no schema');
  for (const [args, cause] of [
    [[both], 'both OpenAPI (api-1/rest.json) and GraphQL'],
    [
      [{ 'a.json': introspection, 'b.json': introspection }, undefined, {}],
      'Set entry to the one to import: a.json, b.json',
    ],
    [[{}, 'v2/root.graphql'], 'uses the type User and does not define it'],
    [[{ 'broken.graphql': 'type A {\n  b Int }' }], 'broken.graphql is not valid GraphQL at line 2'],
    [[{ 'wide.graphql': Buffer.from('\uFEFFscalar A', 'utf16le') }], 'wide.graphql is not UTF-8'],
  ])
    await expect(slugsIn(...args)).rejects.toThrow(cause);
});

test('a mutation is tagged by its verb, and as the worst where that is in doubt', () => {
  const worst = 'createHint,updateHint,destructiveHint';
  const expected = {
    issueCreate: 'createHint',
    inviteUser: 'createHint',
    update_users: 'updateHint',
    teamInviteDelete: 'destructiveHint',
    getToken: worst,
    acceptInvite: worst,
    projectUpdateArchive: worst,
    bulkUpdate: worst,
  };
  const tools = toolsIn(`type Mutation { ${Object.keys(expected).map((name) => `${name}: Int`)} }`);
  expect(tools.map(({ tags }) => tags.slice(0, -1).join())).toEqual(Object.values(expected));
});

test('a group of mutations is told from the result of one', () => {
  const tools = toolsIn(`
    type Query { me: User }
    type User { posts(first: Int): [String] }
    type Users { deleteAll: Int, add(name: String): User }
    type CacheOps { flush: Boolean, warm: Boolean }
    type LogoutMutation { ok: Boolean }
    type CreateInviteMutation { invite: String }
    type Mutation { users: Users, cache: CacheOps, me: User, logout: LogoutMutation, createInvite(to: String): CreateInviteMutation }`);
  expect(tools.map(({ slug }) => slug.slice(4)).join(' ')).toBe(
    'QUERY_ME USERS_DELETE_ALL USERS_ADD CACHE_FLUSH CACHE_WARM MUTATION_ME LOGOUT CREATE_INVITE',
  );
});

test('the default selection has scalars, near objects, pages and user errors, and no secret', () => {
  const card = 'id state owner { id name } cost { amount currency }';
  expect(sent('APP_CARDS', {})).toEqual({
    query: `query($first: Int) { cards(first: $first) { nodes { ${card} } pageInfo { hasNextPage endCursor } } }`,
    variables: { first: 25 },
  });
  expect(sent('APP_CARDS', { before: 'c' }).variables).toEqual({ before: 'c', last: 25 });
  expect(sent('APP_SEARCH', {}).query).toBe(
    `query { search { __typename ... on Card { ${card} } ... on User { id name state_User: state } } }`,
  );
  expect(sent('APP_CREATE_CARD', { title: 'a' }).query).toContain(
    `{ card { ${card} } userErrors { message field } }`,
  );
  expect(sent('APP_CARD_RENAME', { card_id: 1, id: 2, title: '") { purge }' })).toEqual({
    query: `mutation($id: ID!, $id_1: ID, $title: String!) { card(id: $id) { rename(id: $id_1, title: $title) { ${card} } } }`,
    variables: { id: '1', id_1: '2', title: '") { purge }' },
  });
  expect(call('APP_CARD').outputSchema().properties.card).toMatchObject({
    description: 'Card. One card. Can also select: watchers{}, cards(first){}',
    properties: { state: { type: 'string' }, cost: { properties: { amount: { type: 'number' } } } },
  });
});

test('the default selection and the output schema stay small however wide the schema is', () => {
  const fields = (type) => Array.from({ length: 300 }, (_, index) => `field${index}: ${type}`);
  const { details } = compileSchema(
    `type Query { a: Wide } type Wide { ${fields('Wide')} ${fields('Int').map((each) => `n${each}`)} }`,
    'app',
  );
  const wide = callOf(details.types, details.operations.APP_A);
  expect(wide.request({}).body.query.match(/field/g)).toHaveLength(80);
  expect(JSON.stringify(wide.outputSchema())).toMatch(/^(?=.*nfield0).{1,4000}$/);
});

test('a default selection ends in a type that only holds itself, and enters no mutations', () => {
  const loops = Array.from({ length: 300 }, (_, index) => `next${index}: Loop`);
  const { details } = compileSchema(
    `type Query { a: Loop } type Loop { errors: Loop, all: AllMutations, ${loops} } type AllMutations { purge: Int }`,
    'app',
  );
  expect(callOf(details.types, details.operations.APP_A).request({}).body.query).toBe(
    'query { a { __typename } }',
  );
});

test('arguments are described and checked, and numbers keep their digits', () => {
  const long = new ExactNumber('12345678901234567890');
  expect(call('APP_CARDS').inputSchema().properties).toMatchObject({
    above: { description: 'Its type is Long.', default: long },
    filter: { properties: { state: { enum: ['OPEN', 'CLOSED', null], description: 'OPEN: Not yet done.' } } },
  });
  expect(
    sent('APP_CARDS', { first: 1, above: long, filter: { and: [{ owner: long, state: null }] } }).variables,
  ).toEqual({
    first: 1,
    above: long,
    filter: { and: [{ owner: '12345678901234567890', state: null }] },
  });
  expect(() => sent('APP_CARDS', { filter: { and: [{ and: [{ state: 'open' }] }] } })).toThrow(
    'filter.and[0].and[0].state must be one of: OPEN, CLOSED',
  );
  expect(() => sent('APP_CARD', {})).toThrow('by is missing');
  for (const by of [{}, { id: 1, title: 'a' }, { id: null }])
    expect(() => sent('APP_CARD', { by })).toThrow(/^by/);
});

test('chosen fields are written anew, with their values as variables', () => {
  const select_ = '# who\n... on User { apiToken big: avatar(size: 9) } ... on Card { cost { amount } }';
  expect(sent('APP_SEARCH', { select: 'theirs', select_ })).toEqual({
    query:
      'query($select: String, $size: Int!) { search(select: $select) { ... on User { apiToken big: avatar(size: $size) } ... on Card { cost { amount } } } }',
    variables: { select: 'theirs', size: 9 },
  });
});

test.each([
  ['id } mutation { card(id: 1) { purge }', 'must be one list of fields'],
  ['{ id } fragment F on Card { id }', 'must be one list of fields'],
  ['id } } search { __typename', 'must be GraphQL fields'],
  ['query { search { __typename } }', 'names query, which Card lacks'],
  ['actions { purge }', 'names actions, which Card lacks'],
  ['... on Query { search }', 'has a fragment on Query, which Card never is'],
  ['__schema { types { name } }', 'names __schema'],
  ['constructor', 'names constructor'],
  ['ownr { id }', 'Did you mean "owner"? It has: id, state, owner{}'],
  ['id @skip(if: true)', 'may hold no directive'],
  ['owner', 'must name fields of owner in braces after it. It has: id, name'],
  ['id { id }', 'has braces after id'],
  ['owner { avatar }', 'arguments of avatar: size is missing'],
  ['cards(first: $by) { nodes { id } }', 'uses the variable $by'],
  ['id '.repeat(3000), '2000 tokens'],
])('a choice of fields is refused: %#', (select, problem) => {
  expect(() => sent('APP_CARD', { by: { id: 1 }, select })).toThrow(problem);
});

test('a reply fails if it has only errors, and a credential is blamed only if nothing ran', () => {
  const create = (body) => resultOf('App', compiled.details.operations.APP_CREATE_CARD, body);
  const userErrors = [{ message: 'Title is taken' }];
  expect(() => create({ data: { createCard: { card: null, userErrors } } })).toThrow(
    'App reported a failure: Title is taken',
  );
  expect(create({ data: { createCard: { card: { id: '1' }, userErrors } } }).createCard.userErrors).toEqual(
    userErrors,
  );
  expect(() => create('<html>')).toThrow('did not answer in GraphQL');

  const error = { message: 'No', extensions: { code: 'UNAUTHENTICATED' } };
  const late = { data: null, errors: [{ ...error, path: ['createCard', 'card'] }] };
  expect(() => create(late)).toThrow('No (at createCard.card) The change was probably made');
  const bodies = [
    { errors: [error] },
    late,
    { errors: [{ type: 'RATE_LIMITED' }] },
    { errors: ['Not authorized to see it'] },
  ];
  expect(bodies.map(FAILURES.failureIn)).toEqual([401, undefined, 429, undefined]);
});

test('with no viewer to ask, a credential is rejected only if each plain query rejects it', async () => {
  const rejecting =
    (pattern) =>
    async ({ body }) => {
      if (pattern.test(body.query)) throw new AppRefusal('Rejected', { status: 401 });
      return { body: { data: {} } };
    };
  await expect(identify(rejecting(/cards|search/), 'App', compiled.details)).rejects.toThrow('Rejected');
  await expect(identify(rejecting(/cards/), 'App', compiled.details)).rejects.toThrow('did not say whose');
});
