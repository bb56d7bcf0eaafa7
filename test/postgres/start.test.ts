import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { freePort } from '../../bench/support/server.ts';
import { openDatabase } from '../../src/base/database/open.ts';
import { Notifier } from '../../src/base/notifier.ts';
import { newUser } from '../support/cli.ts';
import { databaseVariables, POSTGRES_URL } from '../support/database.ts';
import { createDatabase, query } from '../support/postgres.ts';
import { scratchFolder } from '../support/scratch.ts';
import { startTollgate } from '../support/server.ts';

const MASTER_KEY = Buffer.alloc(32, 7).toString('base64');
const startOn = (url, dataDir) => startTollgate({ dataDir, variables: { TOLLGATE_DATABASE_URL: url } });
const urlWith = (parts) => Object.assign(new URL(POSTGRES_URL), parts).href;

test('replicas that share only the master key start together on an empty database', async () => {
  const url = await createDatabase(POSTGRES_URL, { empty: true });
  const variables = { TOLLGATE_DATABASE_URL: url, TOLLGATE_MASTER_KEY: MASTER_KEY };
  const servers = await Promise.all([1, 2, 3].map(() => startTollgate({ variables })));
  for (const server of servers) expect((await server.get('/v1/workspaces')).data).toHaveLength(1);

  const dataDir = scratchFolder();
  await expect(startOn(url, dataDir)).rejects.toThrow('TOLLGATE_MASTER_KEY');
  expect(existsSync(join(dataDir, 'master.key'))).toBe(false);
});

test('a database that cannot be used stops the start with the cause and the fix, and without the password', async () => {
  await query(POSTGRES_URL, "create database latin template template0 encoding 'LATIN1'");
  await query(POSTGRES_URL, "create role guest login password 'guests-password'");
  const dataDir = scratchFolder();
  const { host, password } = new URL(POSTGRES_URL);
  for (const [url, expected] of [
    [urlWith({ password: 'guests-password' }), /authentication failed.*Check the user and password/],
    [urlWith({ pathname: '/missing' }), /"missing" does not exist.*Create that database/],
    [urlWith({ port: await freePort() }), /ECONNREFUSED.*Check that it is running/],
    [urlWith({ pathname: '/latin' }), /LATIN1.*createdb -E UTF8/],
    [urlWith({ username: 'guest', password: 'guests-password' }), /permission denied.*which its user owns/],
    [urlWith({ search: '?sslrootcert=/missing.pem' }), /file that cannot be read.*missing.pem/],
    [`postgres://tollgate:1/guests-password@${host}/postgres`, /not a PostgreSQL URL.*percent-encoded/],
    [`mysql://tollgate:${password}@${host}/postgres`, /not a PostgreSQL URL/],
  ]) {
    const error = await startOn(url, dataDir).catch((thrown) => thrown);
    expect(error).toMatchObject({ code: 'cannot_start', message: expect.stringMatching(expected) });
    expect(error.message).not.toMatch(new RegExp(`${password}|guests-password`));
  }
});

test('a data folder does not change its kind of database by accident', async () => {
  const onSqlite = await startOn(undefined);
  await expect(startTollgate({ dataDir: onSqlite.dataDir })).rejects.toThrow('tollgate restore');
  const onPostgres = await startTollgate();
  await expect(startOn(undefined, onPostgres.dataDir)).rejects.toThrow('Set TOLLGATE_DATABASE_URL');
});

test('a command with no server starts one on PostgreSQL, and ends when it is done', async () => {
  const { tollgate, dataDir } = newUser();
  expect(await tollgate(['workspaces', 'list'])).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('default'),
  });
  expect(existsSync(join(dataDir, 'tollgate.db'))).toBe(false);
});

test("one replica's notices reach another, also after their connections were lost", async () => {
  const url = databaseVariables(scratchFolder()).TOLLGATE_DATABASE_URL;
  const [sender, listener] = [new Notifier(), new Notifier()];
  for (const notifier of [sender, listener]) {
    const db = await openDatabase('', url, notifier);
    onTestFinished(() => db.destroy());
  }
  const heard = new Set();
  listener.wake = (topic) => heard.add(topic);

  for (const round of [1, 2]) {
    // More than one payload can hold.
    const topics = Array.from({ length: 500 }, (_, at) => `events/${round}/${'x'.repeat(30)}${at}`);
    await expect
      .poll(() => {
        for (const topic of topics) sender.notify(topic);
        return topics.every((topic) => heard.has(topic));
      })
      .toBe(true);
    await query(
      url,
      'select pg_terminate_backend(pid) from pg_stat_activity where datname = current_database() and pid != pg_backend_pid()',
    );
  }
});
