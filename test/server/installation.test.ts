// Runs on PostgreSQL too.
import { sql } from 'kysely';
import { expect, test } from 'vitest';
import { storedBytes } from '../support/cli.ts';
import { databaseOf } from '../support/database.ts';
import { GITHUB_TOKEN } from '../support/hosts.ts';
import { startTollgate, startWithGitHub, WITH_GITHUB } from '../support/server.ts';

const masterKey = (byte) => ({ TOLLGATE_MASTER_KEY: Buffer.alloc(32, byte).toString('base64') });

test('stores no secret, token, key or private key in the clear', async () => {
  const { tollgate } = await startWithGitHub();
  await tollgate.post('/v1/secrets', { name: 'FINDABLE_NAME', value: 'the-secret-value' });
  const { key } = await tollgate.post('/v1/api_keys', { name: 'member', kind: 'member' });
  await tollgate.newSession(WITH_GITHUB);
  const stored = storedBytes(tollgate.dataDir);
  expect(stored).toContain('FINDABLE_NAME');
  expect(
    ['the-secret-value', GITHUB_TOKEN, key, 'BEGIN CERTIFICATE'].filter((value) => stored.includes(value)),
  ).toEqual([]);
  expect(stored).not.toMatch(/tg_[0-9a-f]{48}/);
});

test('does not start with another master key, or with none', async () => {
  const { dataDir, close } = await startTollgate({ variables: masterKey(1) });
  await close();
  const before = storedBytes(dataDir);
  await expect(startTollgate({ dataDir, variables: masterKey(2) })).rejects.toThrow('another master key');
  await expect(startTollgate({ dataDir })).rejects.toThrow('master.key is missing');
  expect(storedBytes(dataDir) === before).toBe(true);
  expect((await (await startTollgate({ dataDir, variables: masterKey(1) })).get('/v1/me')).key.kind).toBe(
    'operator',
  );
});

test('does not start on data from a newer version, and leaves it as it is', async () => {
  const { dataDir, close } = await startTollgate();
  await close();
  {
    await using db = await databaseOf({ dataDir });
    await sql`insert into migrations select max(version) + 1 from migrations`.execute(db);
  }
  const before = storedBytes(dataDir);
  await expect(startTollgate({ dataDir })).rejects.toThrow('newer Tollgate');
  expect(storedBytes(dataDir) === before).toBe(true);
});
