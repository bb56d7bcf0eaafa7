import { chownSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { rootCertificates } from 'node:tls';
import { sql } from 'kysely';
import { expect, onTestFinished, test, vi } from 'vitest';
import { ping } from '../../src/base/database/database.ts';
import { openDatabase } from '../../src/base/database/open.ts';
import { query, startPostgres } from '../support/postgres.ts';
import { certificateFor, TEST_CA } from '../support/test-ca.ts';

test('sslmode=verify-full checks the CA and the host, and a CA file that has gone fails only queries', async () => {
  const postgres = await startPostgres();
  onTestFinished(postgres.close);
  const [data, ca] = ['data', 'ca.pem'].map((name) => join(postgres.folder, name));
  writeFileSync(ca, TEST_CA);
  async function serveAs(host) {
    const { cert, key } = await certificateFor(host);
    const { uid, gid } = statSync(data);
    writeFileSync(join(data, 'server.crt'), cert);
    writeFileSync(join(data, 'server.key'), key, { mode: 0o600 });
    chownSync(join(data, 'server.key'), uid, gid);
    await query(postgres.url, 'alter system set ssl = on');
    await postgres.restart();
  }
  const open = () => openDatabase('', `${postgres.url}?sslmode=verify-full&sslrootcert=${ca}`);
  vi.stubEnv('NODE_TLS_REJECT_UNAUTHORIZED', '0');
  onTestFinished(() => void vi.unstubAllEnvs());

  await expect(open()).rejects.toThrow(/does not support SSL.*Check sslmode/);
  await serveAs('other.test');
  await expect(open()).rejects.toThrow(/does not match certificate.*the one in the certificate/);
  await serveAs('127.0.0.1');
  writeFileSync(ca, rootCertificates[0]);
  await expect(open()).rejects.toThrow(/unable to verify.*sslrootcert=FILE/);

  writeFileSync(ca, TEST_CA);
  await using db = await open();
  const { rows } = await sql`select ssl from pg_stat_ssl where pid = pg_backend_pid()`.execute(db);
  expect(rows).toEqual([{ ssl: true }]);

  const twoAtOnce = () => Promise.all([ping(db), ping(db)]);
  rmSync(ca);
  await expect(twoAtOnce()).rejects.toMatchObject({ code: 'database_unavailable' });
  writeFileSync(ca, TEST_CA);
  await twoAtOnce();
});
