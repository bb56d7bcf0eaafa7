// Imports every OpenAPI file of a folder into a real server, and calls each tool once. See checks/README.md.

import { existsSync, globSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { limitsSchema } from '../../src/base/limits.ts';
import { packDescription } from '../../src/cli/pack-description.ts';
import { isWhole, problemsOf, SECRET } from './judge.ts';
import { readingOf } from './reading.ts';
import { samplesFor } from './samples.ts';
import { startStage } from './stage.ts';

/** The admin's answer for a description that gives no whole address. */
const BASE_URL = 'https://api.stand-in.test';
const MAX_PRINTED = 20;

const [folder, ...only] = process.argv.slice(2);
if (!folder || !existsSync(folder))
  fail('Usage: npm run check:imports -- FOLDER [PART OF A NAME...]. See checks/README.md.');

const described = globSync('**/*.{json,yaml,yml}{,.gz}', { cwd: folder, exclude: ['**/node_modules'] })
  .filter((name) => only.length === 0 || only.some((part) => name.includes(part)))
  .sort()
  .map((name) => ({ name, reading: readOrFail(name) }))
  .filter(({ reading }) => reading);
if (described.length === 0) fail(`${folder} has no OpenAPI description.`);

const addresses = described
  .flatMap(({ reading }) => [reading, ...reading.operations])
  .flatMap(({ servers }) => servers);
const origins = [
  ...new Set([BASE_URL, ...addresses.filter(isWhole).map((address) => new URL(address).origin)]),
];
await using stage = await startStage(origins);
const { api, requests } = stage;
const { workspace } = await api('GET', '/v1/me');

const totals = {};
const skipsByReason = new Map();
for (const [index, { name, reading }] of described.entries()) {
  const { counts = {}, problems } = await check(name, reading, `api${index}`).catch((error) => ({
    problems: [error.message],
  }));
  const all = { ...counts, problems: problems.length };
  for (const [key, count] of Object.entries(all)) totals[key] = (totals[key] ?? 0) + count;
  console.log(`${name}: ${summaryOf(all)}`);
  for (const problem of problems.slice(0, MAX_PRINTED)) console.log(`  ${problem}`);
}
console.log(`\nIn all: ${described.length} descriptions, ${summaryOf(totals)}`);
for (const [reason, count] of [...skipsByReason].sort(([, a], [, b]) => b - a))
  console.log(`  ${count} skipped: ${reason}`);
if (totals.problems > 0) process.exitCode = 1;

async function check(name, reading, slug) {
  const imported = await importAsAnAdmin(name, reading, slug);
  // No call may leave this machine.
  const unserved = [imported.base_url, ...(imported.options.other_origins ?? [])].find(
    (address) => !origins.includes(new URL(address).origin),
  );
  if (unserved)
    throw new Error(`Calls would go to ${unserved}, which is not among the description's servers`);

  await connect(imported);
  const calls = [];
  for await (const tool of toolsOf(slug)) calls.push({ tool, ...(await call(tool, reading)) });
  for (const { reason } of imported.skipped) skipsByReason.set(reason, (skipsByReason.get(reason) ?? 0) + 1);
  const counts = {
    operations: reading.operations.length,
    tools: imported.tools_count,
    skipped: imported.skipped.length,
    called: calls.filter(({ request }) => request).length,
    notes: imported.notes.length,
  };
  return { counts, problems: problemsOf(reading, imported, calls) };
}

/** Gives a base URL only if the description has none, and then allows each origin that a skip asks for. */
async function importAsAnAdmin(name, { servers }, slug) {
  const { bytes, entry } = await packDescription(join(folder, name), limitsSchema.parse({}));
  const options = { slug, ...(entry && { entry }), ...(!servers.some(isWhole) && { base_url: BASE_URL }) };
  const upload = (more) =>
    api('POST', `/v1/toolkits/upload?${new URLSearchParams({ ...options, ...more })}`, bytes);
  const first = await upload({});
  const asked = first.skipped.flatMap(({ reason }) => /(\S+) in other_origins/.exec(reason)?.[1] ?? []);
  return asked.length > 0 ? upload({ other_origins: [...new Set(asked)].join() }) : first;
}

/** A key is the way to connect that imports most often get wrong, so it comes first. */
async function connect({ slug, auth_schemes }) {
  const auth_scheme = ['API_KEY', 'BEARER_TOKEN', 'BASIC'].find((scheme) => auth_schemes.includes(scheme));
  if (!auth_scheme) return;
  const { auth_config_details } = await api('GET', `/api/v3.1/toolkits/${slug}`);
  const { required } = auth_config_details.find(({ mode }) => mode === auth_scheme).fields
    .connected_account_initiation;
  const credentials = Object.fromEntries(
    required.map(({ name }) => [name, name === 'username' ? 'ana' : SECRET]),
  );
  if (auth_scheme === 'BASIC') credentials.password = SECRET;
  await api('POST', `/v1/integrations/composio/${slug}/connect`, { auth_scheme, credentials });
}

async function* toolsOf(slug) {
  for (let cursor = ''; cursor !== null; ) {
    const page = await api(
      'GET',
      `/api/v3.1/tools?toolkit_slug=${slug}&limit=200${cursor && `&cursor=${cursor}`}`,
    );
    yield* page.items;
    cursor = page.next_cursor;
  }
}

/** Tries samples until one is sent. The failure is that of the first. */
async function call(tool, reading) {
  const failures = [];
  for await (const args of samplesFor(tool, reading)) {
    requests.length = 0;
    const run = api('POST', `/api/v3.1/tools/execute/${tool.slug}`, {
      arguments: args,
      user_id: workspace.id,
    });
    failures.push(
      await run.then(
        ({ error }) => error,
        ({ message }) => message,
      ),
    );
    if (requests.length > 0) return { request: requests[0] };
  }
  return { failure: [...new Set(failures)].slice(0, 3).join(' ') };
}

function readOrFail(name) {
  try {
    return readingOf(resolve(folder, name));
  } catch (error) {
    return fail(`${name} cannot be read: ${error.message}`);
  }
}

function summaryOf(counts) {
  return Object.entries(counts)
    .map(([name, count]) => `${count} ${name}`)
    .join(', ');
}

function fail(message) {
  console.error(message);
  process.exit(1);
}
