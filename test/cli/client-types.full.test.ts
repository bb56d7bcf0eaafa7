import { execFile } from 'node:child_process';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { scratchFolder } from '../support/scratch.ts';
import { typeErrors } from '../support/type-errors.ts';

const CHECKOUT = join(import.meta.dirname, '../..');

const RIGHT = [
  "(await api.call('POST /v1/secrets', {}, { name: 'A', value: 'b' })).version satisfies number;",
  "(await api.call('DELETE /v1/secrets/{id}', { id: 'A' })).dependents[0]?.name;",
  "(await api.call('GET /api/v3.1/tools', { limit: 5, important: true })).items[0]?.slug;",
  "for await (const job of api.items('GET /v1/training_jobs')) job.entrypoint;",
  "(await runs.get('session', 'run')).output;",
];

const WRONG = [
  "await api.call('GET /v1/secret');",
  "await api.call('PUT /v1/secrets');",
  "await api.call('GET /v1/sessions/{id}');",
  "await api.call('GET /v1/sessions/{id}', { session: 'a' });",
  "await api.call('GET /v1/me', { id: 'a' });",
  "await api.call('GET /v1/secrets', { limit: 'five' });",
  "await api.call('GET /v1/secrets', { before: 'a' });",
  "await api.call('POST /v1/secrets', {});",
  "await api.call('POST /v1/secrets', {}, { name: 'A', value: 'b', hosts: [] });",
  "await api.call('POST /api/v3.1/tools/execute/{slug}', { slug: 'A' }, { user_id: 1 });",
  "await api.call('POST /v1/datasets', {}, { name: 'a' });",
  "await api.call('GET /v1/models/{id}/download', { id: 'a' });",
  "(await api.call('GET /v1/secrets')).data[0]?.value;",
  "(await api.call('GET /v1/deployments/{id}', { id: 'a' })).entrypoint;",
  "await secrets.set({ value: 'A' });",
  "await runs.get('session');",
];

/** As the dashboard reads them. That is much quicker than checking the whole server again. */
async function declarations() {
  const folder = scratchFolder();
  symlinkSync(join(CHECKOUT, 'node_modules'), join(folder, 'node_modules'));
  const flags = '--singleThreaded --declaration --emitDeclarationOnly --noCheck --stripInternal false';
  const args = [...flags.split(' '), '--outDir', folder];
  await promisify(execFile)(join(CHECKOUT, 'node_modules/.bin/tsc'), args, { cwd: CHECKOUT });
  return folder;
}

test('a call with a wrong path, parameter, body or field of the reply does not compile', async () => {
  const preamble = [
    `import { Tollgate } from '${await declarations()}/client/index.js';`,
    'const { api, secrets, runs } = new Tollgate();',
  ];
  const errors = await typeErrors(preamble, [...RIGHT, ...WRONG]);
  expect(errors.map(({ statement, error }) => statement ?? error)).toEqual(WRONG);
}, 120_000);
