// Runs on PostgreSQL too.
import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { sql } from 'kysely';
import { Webhook } from 'standardwebhooks';
import { describe, expect, test } from 'vitest';
import { formatOf, migrate } from '../../src/base/database/migrate.ts';
import { IN_MEMORY, openSqlite } from '../../src/base/database/sqlite.ts';
import { fetchFolder } from '../../src/cli/work/fetch-folder.ts';
import { withWork } from '../../src/cli/work/session-work.ts';
import { Tollgate } from '../../src/client/index.ts';
import { UNPRIVILEGED_ID } from '../../src/sandbox/bubblewrap/command-line.ts';
import { rotateMasterKey } from '../../src/server/rotation.ts';
import { READ } from '../support/backends.ts';
import { allRows, restored } from '../support/backup.ts';
import { configWith } from '../support/compute.ts';
import { databaseVariables, POSTGRES_URL } from '../support/database.ts';
import { startHost } from '../support/hosts.ts';
import { runTool } from '../support/imports.ts';
import { query } from '../support/postgres.ts';
import { scratchFolder } from '../support/scratch.ts';
import { startTollgate } from '../support/server.ts';
import { announceIssue, issueNumbered, startReceiver } from '../support/triggers.ts';

// What released versions wrote, by fixtures/make.ts. If one of these tests fails, so would a user's upgrade: fix the
// code, and never the fixture.
const VERSIONS = join(import.meta.dirname, '../fixtures/versions');

describe.each(readdirSync(VERSIONS))('what version %s stored', (version) => {
  const fileOf = (name) => join(VERSIONS, version, name);
  const facts = JSON.parse(readFileSync(fileOf('facts.json'), 'utf8'));

  function copyOfFolder() {
    const dataDir = scratchFolder();
    execFileSync('tar', [
      '--extract',
      '--same-permissions',
      '--no-same-owner',
      '-f',
      fileOf('data.tar.gz'),
      '-C',
      dataDir,
    ]);
    if (process.getuid() === 0) {
      execFileSync('chown', ['-hR', `${UNPRIVILEGED_ID}:${UNPRIVILEGED_ID}`, join(dataDir, 'volumes')]);
    }
    return dataDir;
  }

  test('has the schema that its migrations still make', async () => {
    const schemaOf = async (db) =>
      (await sql`select name, sql from sqlite_schema order by name`.execute(db)).rows;
    await using stored = openSqlite(join(copyOfFolder(), 'tollgate.db'));
    await using fresh = openSqlite(IN_MEMORY);
    await migrate(fresh, await formatOf(stored));
    expect(await schemaOf(fresh), 'A released migration never changes; add another').toEqual(
      await schemaOf(stored),
    );
  });

  // The folder is on SQLite, so the run on PostgreSQL would only repeat this.
  if (!POSTGRES_URL) {
    test('opens as a data folder, and all of it works', async () => {
      await expectWhole(facts, { dataDir: copyOfFolder() });
    });
  }

  test('is restored from its backup, takes a new master key, and all of it works', async () => {
    const dataDir = scratchFolder();
    const url = databaseVariables(dataDir).TOLLGATE_DATABASE_URL;
    // A test's database comes with today's tables, and an older backup needs one without any.
    if (url) await query(url, 'drop schema public cascade; create schema public');
    const backup = { path: fileOf('backup'), keyPath: join(copyOfFolder(), 'master.key') };
    const { header } = await restored(backup, { dataDir });
    await rotateMasterKey(dataDir, await databaseVariables(dataDir));
    expect(JSON.stringify(await allRows({ dataDir }))).not.toContain(`.${header.key_id}.`);
    await expectWhole(facts, { dataDir });
  });
});

async function expectWhole(facts, where) {
  const json = (_request, response) =>
    response.writeHead(200, { 'content-type': 'application/json' }).end('{}');
  const [github, shop] = [await startHost('api.github.com', json), await startHost('api.shop.test', json)];
  const receiver = await startReceiver();
  const server = await startTollgate({
    ...where,
    hosts: [github, shop, receiver],
    clock: { now: () => facts.now, elapsed: () => 0 },
    config: { public_url: 'https://tollgate.example', ...configWith() },
  });
  const tollgate = server.as(facts.operatorKey);
  const sentTo = ({ requests }) => requests.splice(0).map(({ headers }) => headers.authorization);

  // A later version may add fields.
  for (const [path, reply] of Object.entries(facts.replies))
    expect(await tollgate.get(path), path).toMatchObject(reply);
  expect((await server.as(facts.memberKey).get('/v1/me')).key.kind).toBe('member');
  expect((await server.as(facts.otherWorkspaceKey).get('/v1/sessions')).data).toEqual([]);
  expect((await server.as().call('GET', facts.connectLink)).status).toBeLessThan(400);

  const session = tollgate.session(facts.sessionId);
  const { tool_calls } = await session.act('resume');
  const { output } = await session.run(`cat link ~/.history; ./run.sh; echo new >src/new && cat src/new
    curl -sSo /dev/null https://api.shop.test/orders -H "Authorization: Bearer $SHOP_KEY"`);
  expect([output.trim(), sentTo(shop)]).toEqual([
    'héllo 世界\nremembered\nran\nnew',
    [`Bearer ${facts.shopKey}`],
  ]);
  // Nothing says what was copied in, so the user's own version of a file is a clash and not a loss.
  const folder = scratchFolder({ 'src/new': 'mine\n' });
  const client = new Tollgate({ url: server.url, apiKey: facts.operatorKey });
  const { signal } = new AbortController();
  const { conflicts } = await withWork(client, session.id, signal, (work) =>
    fetchFolder(work, folder, false),
  );
  expect([conflicts.map(({ path }) => path), readdirSync(folder)]).toEqual([
    ['src/new'],
    expect.arrayContaining(['run.sh']),
  ]);
  await session.execute([READ]);
  expect([sentTo(github), tool_calls, (await session.get()).tool_calls]).toEqual([
    [`Bearer ${facts.githubToken}`],
    1,
    2,
  ]);

  await runTool(tollgate, 'SHOP_LIST_ORDERS');
  expect(sentTo(shop)).toEqual(['Bearer the-token-of-the-shop']);
  expect([(await tollgate.post(...facts.keyedCall)).log_id, sentTo(github)]).toEqual([facts.keyedLogId, []]);
  const { download_url } = await tollgate.post(`${facts.toolSessionPath}/mounts/files/download_url`, {
    mount_relative_path: 'kept.txt',
  });
  expect(String(await tollgate.get(new URL(download_url).pathname))).toBe('kept\n');
  const jobLog = async () => (await tollgate.get(`${facts.queuedJobPath}/logs?follow=false`)).text;
  await expect.poll(jobLog).toContain('{"n":2}\n{"n":40}');
  expect(String(await tollgate.get(`/v1/models/${facts.modelId}/download`))).toContain('weights');

  await tollgate.post(`${facts.deliveryPath}/replay`);
  const { payload } = facts.replies[facts.deliveryPath];
  const replayed = () => receiver.accepted.find(({ event }) => event.id === payload.id);
  await expect.poll(replayed).toBeDefined();
  const { body, headers } = replayed();
  const sentAt = new Date(headers['webhook-timestamp'] * 1000);
  expect(headers['webhook-signature']).toContain(
    new Webhook(facts.webhookSecret).sign(payload.id, sentAt, body),
  );
  expect((await announceIssue(server, facts.inbound, issueNumbered(1))).status).toBeLessThan(300);

  const balance = async () => (await tollgate.get('/v1/billing/balance')).balance_usd;
  await session.act('end');
  await expect.poll(balance).toBeCloseTo(facts.replies['/v1/billing/balance'].balance_usd - 0.0005, 6);
}
