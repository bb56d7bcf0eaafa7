import { cpSync, readdirSync, readFileSync, renameSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { MasterKey } from '../../src/credentials/encryption.ts';
import { rotateMasterKey } from '../../src/server/rotation.ts';
import { allRows, backUpOf, masterKeyOf, restored } from '../support/backup.ts';
import { storedBytes } from '../support/cli.ts';
import { databaseVariables } from '../support/database.ts';
import { scratchFolder } from '../support/scratch.ts';
import { startTollgate } from '../support/server.ts';

// That every kind of encrypted value works after a rotation is in stored-versions.test.ts.

const rotate = async ({ dataDir }, variables) =>
  rotateMasterKey(dataDir, { ...(await databaseVariables(dataDir)), ...variables });
const idOf = (key) => new MasterKey(Buffer.from(key, 'base64')).keyId;
const keyFilesOf = ({ dataDir }) => readdirSync(dataDir).filter((name) => name.startsWith('master'));
const anotherKey = 'another master key';

test('the old key opens nothing afterwards but the backups that it made', async () => {
  const tollgate = await startTollgate();
  const { dataDir } = tollgate;
  const { id } = await tollgate.post('/v1/secrets', { name: 'GONE', value: 'x'.repeat(60_000) });
  await tollgate.post('/v1/secrets', { name: 'KEPT', value: 'the-secret-value' });
  await tollgate.delete(`/v1/secrets/${id}`);
  const link = (await tollgate.post('/api/v3.1/files/upload/request', { filename: 'a' })).new_presigned_url;
  const backup = await backUpOf(tollgate);
  const oldKey = readFileSync(backup.keyPath, 'utf8');
  const before = (await allRows(tollgate)).secrets;

  await expect(rotate(tollgate)).rejects.toThrow('Stop every server');
  expect([keyFilesOf(tollgate), (await allRows(tollgate)).secrets]).toEqual([['master.key'], before]);
  await tollgate.close();
  const { rows, files } = await rotate(tollgate);
  // The CA, the secret, and the deleted one's value, which is kept for a day to be scrubbed.
  expect([rows, keyFilesOf(tollgate)]).toEqual([3, ['master.key', `master.key.${idOf(oldKey)}.old`]]);
  expect(Object.values(files).map((path) => statSync(path).mode & 0o777)).toEqual([0o600, 0o600]);
  expect(storedBytes(dataDir) + JSON.stringify(await allRows(tollgate))).not.toContain(`v1.${idOf(oldKey)}`);

  const variables = { TOLLGATE_MASTER_KEY: oldKey };
  await expect(startTollgate({ dataDir, variables })).rejects.toThrow(anotherKey);
  const again = await startTollgate({ dataDir });
  expect((await again.call('PUT', new URL(link).pathname, 'text')).status).toBe(404);
  await expect(restored(backup)).rejects.toThrow(anotherKey);
  expect((await restored({ ...backup, keyPath: files.retired })).rows).toBe(backup.rows);
});

test('a start finds the right key after a crash on either side of the commit', async () => {
  const tollgate = await startTollgate();
  const { dataDir } = tollgate;
  const path = join(dataDir, 'master.key');
  await tollgate.close();
  const oldKey = readFileSync(path, 'utf8');

  writeFileSync(`${path}.new`, masterKeyOf(1));
  await (await startTollgate({ dataDir })).close();
  expect(readFileSync(path, 'utf8')).toBe(oldKey);

  const { keyId } = await rotate(tollgate);
  renameSync(path, `${path}.new`);
  writeFileSync(path, oldKey);
  await startTollgate({ dataDir });
  expect([idOf(readFileSync(path, 'utf8')), keyFilesOf(tollgate).length]).toEqual([keyId, 2]);
});

test("a wrong key leaves even a crashed server's files as they are", async () => {
  const onSqlite = { TOLLGATE_DATABASE_URL: undefined };
  const dataDir = scratchFolder();
  cpSync((await startTollgate({ variables: onSqlite })).dataDir, dataDir, { recursive: true });
  const read = () =>
    ['tollgate.db', 'tollgate.db-wal'].map((name) => readFileSync(join(dataDir, name), 'hex'));
  const before = read();
  const variables = { ...onSqlite, TOLLGATE_MASTER_KEY: masterKeyOf(1) };
  await expect(startTollgate({ dataDir, variables })).rejects.toThrow(anotherKey);
  expect(read().map((bytes, at) => bytes === before[at])).toEqual([true, true]);
});

test('a key in a variable is replaced by one that the operator already has, and never written down', async () => {
  const [old, next] = [{ TOLLGATE_MASTER_KEY: masterKeyOf(1) }, { TOLLGATE_NEW_MASTER_KEY: masterKeyOf(2) }];
  const tollgate = await startTollgate({ variables: old });
  await tollgate.close();
  await expect(rotate(tollgate, old)).rejects.toThrow('give it in TOLLGATE_NEW_MASTER_KEY');
  await expect(rotate(tollgate, { ...old, TOLLGATE_NEW_MASTER_KEY: 'short' })).rejects.toThrow('32 bytes');
  await expect(rotate(tollgate, { ...next, TOLLGATE_MASTER_KEY: masterKeyOf(3) })).rejects.toThrow(
    anotherKey,
  );
  expect((await rotate(tollgate, { ...old, ...next })).rows).toBe(1);
  expect((await rotate(tollgate, { ...old, ...next })).rows).toBe(0);
  await startTollgate({ dataDir: tollgate.dataDir, variables: { TOLLGATE_MASTER_KEY: masterKeyOf(2) } });
  expect(keyFilesOf(tollgate)).toEqual([]);
});
