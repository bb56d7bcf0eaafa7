import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { breaksBetween } from '../../scripts/compatibility/compare.ts';
import { currentSources, SNAPSHOT, surfaceOf } from '../../scripts/compatibility/sources.ts';
import { format, parse, type Surface } from '../../scripts/compatibility/surface.ts';
import { startTollgate } from '../support/server.ts';

let served: Promise<object> | undefined;
let before: Surface | undefined;

async function sources() {
  served ??= startTollgate().then((tollgate) => tollgate.get('/openapi.json'));
  return currentSources(structuredClone(await served));
}

/** What a later version would be told, had it made `edit` to the real document, commands, files and exports. */
async function breaksOf(edit) {
  const edited = await sources();
  before ??= parse(format(surfaceOf(edited)));
  const { paths, components } = edited.openApi;
  edit({
    ...edited,
    edited,
    paths,
    session: components.schemas.Session,
    newKey: paths['/v1/api_keys'].post.requestBody.content['application/json'].schema,
    listing: paths['/v1/sessions'].get,
    settings: edited.files['tollgate.toml'],
    serve: edited.program.commands.find((command) => command.name() === 'serve'),
  });
  return breaksBetween(before, surfaceOf(edited));
}

const TEXT = { type: 'string' };
const NEEDS_TEXT = { type: 'object', properties: { text: TEXT }, required: ['text'] };

test('this version keeps all that the snapshot promises', async () => {
  const promised = parse(readFileSync(SNAPSHOT, 'utf8'));
  expect(promised.size).toBeGreaterThan(300);
  expect(breaksBetween(promised, surfaceOf(await sources()))).toEqual([]);
});

test.each(
  Object.entries({
    'GET /v1/limits is gone': ({ paths }) => delete paths['/v1/limits'],
    'GET /api/v3.1/tools is gone': ({ paths }) => delete paths['/api/v3.1/tools'],
    'GET /v1/sessions: query limit is gone': ({ listing }) => {
      listing.parameters = listing.parameters.filter(({ name }) => name !== 'limit');
    },
    'GET /v1/sessions: query owner is new and required': ({ listing }) =>
      listing.parameters.push({ in: 'query', name: 'owner', required: true, schema: TEXT }),
    'GET /v1/sessions: key no longer takes member': ({ listing }) => listing['x-key-kinds'].pop(),
    'GET /v1/sessions: 200 is gone': ({ listing }) => {
      listing.responses = { 201: listing.responses[200], default: listing.responses.default };
    },
    '#Session: $.tool_calls is gone': ({ session }) => delete session.properties.tool_calls,
    '#Session: $.tool_calls may now be string': ({ session }) =>
      Object.assign(session.properties.tool_calls, TEXT),
    '#Session: $.id may now be null': ({ session }) =>
      Object.assign(session.properties.id, { type: ['string', 'null'] }),
    '#Session: $.id may now be left out': ({ session }) =>
      session.required.splice(session.required.indexOf('id'), 1),
    'POST /v1/api_keys: body.kind no longer takes "member"': ({ newKey }) => {
      newKey.properties.kind.enum = newKey.properties.kind.enum.filter((kind) => kind !== 'member');
    },
    'POST /v1/api_keys: body.name no longer takes string': ({ newKey }) =>
      Object.assign(newKey.properties.name, { enum: ['a'] }),
    'POST /v1/api_keys: body.owner is new and required': ({ newKey }) => {
      newKey.properties.owner = NEEDS_TEXT;
      newKey.required.push('owner');
    },
    'error codes: name_taken is gone': ({ statuses }) => delete statuses.name_taken,
    'error codes: name_taken may now be HTTP 400': ({ statuses }) =>
      Object.assign(statuses, { name_taken: 400 }),
    'tollgate serve is gone': ({ serve }) => serve.name('start'),
    'tollgate serve: --host is gone': ({ serve }) => {
      serve.options = serve.options.filter(({ long }) => long !== '--host');
    },
    'tollgate serve: argument 1 is new and required': ({ serve }) => serve.argument('<folder>'),
    'tollgate.toml: $.pricing is gone': ({ settings }) => delete settings.properties.pricing,
    'tollgate.toml: $.public_url is now required': ({ settings }) =>
      Object.assign(settings, { required: ['public_url'] }),
    'environment.toml: $.max_turns no longer takes integer': ({ files }) =>
      Object.assign(files['environment.toml'].properties.max_turns, TEXT),
    'package exports: EnvironmentPreview is gone': ({ edited, index }) => {
      edited.index = index.replace(' as EnvironmentPreview', '');
    },
    'package client: runs is gone': ({ client }) => delete client.runs,
  }),
)('a break is found: %s', async (message, edit) => {
  expect(await breaksOf(edit)).toEqual([message]);
});

test('additions pass', async () => {
  const breaks = await breaksOf(({ paths, listing, session, newKey, statuses, serve, settings }) => {
    paths['/v1/others'] = { post: paths['/v1/api_keys'].post };
    listing.parameters.push({ in: 'query', name: 'owner', schema: TEXT });
    session.properties.owner = NEEDS_TEXT;
    session.required.push('owner');
    session.properties.status.enum.push('frozen');
    newKey.properties.owner = NEEDS_TEXT;
    newKey.properties.kind.enum.push('guest');
    newKey.properties.name = { anyOf: [TEXT, NEEDS_TEXT, { type: 'array', items: TEXT }] };
    newKey.required = [];
    statuses.too_cold = 409;
    serve.name('start').alias('serve').argument('[folder]').option('--quiet');
    settings.properties.pricing.properties.tool_call_cap.type = 'number';
  });
  expect(breaks).toEqual([]);
});
