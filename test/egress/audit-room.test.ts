// Runs on PostgreSQL too.
import { expect, test, vi } from 'vitest';
import { migrate } from '../../src/base/database/migrate.ts';
import { TollgateError } from '../../src/base/errors.ts';
import { AuditLog, recordVisit } from '../../src/platform/audit/audit-log.ts';
import { gateFor } from '../../src/platform/compute/workloads/gate.ts';
import { databaseOf } from '../support/database.ts';
import { scratchFolder } from '../support/scratch.ts';

const LIMIT = 50_000;
const error = new TollgateError('host_not_allowed', 'No.');
const request = (host, rest) => ({
  ...{ endpoint: { host, port: 443 }, method: 'GET', path: `/${'x'.repeat(2000)}`, secrets: [] },
  ...rest,
});

test("a session's jobs share its room on every replica, and no flood hides a host that was reached", async () => {
  await using db = await databaseOf({ dataDir: scratchFolder() });
  await migrate(db);
  const log = { error: (entry) => expect.unreachable(entry.err) };
  const replica = () => new AuditLog({ db, log, clock: { now: () => 0 }, limits: { audit_bytes: LIMIT } });
  const job = { session_id: 'ses_1', waker_session_id: null, maker_hosts: null, waker_hosts: null };
  for (const id of ['job_1', 'job_2', 'job_3']) {
    const audit = replica();
    const gate = gateFor({ ...job, id }, { hosts: [], setting: '' }, undefined, audit);
    for (let n = 0; n < 200; n++) {
      gate.record(request(`${n}.${id}.example`, { error }));
      gate.record(request('registry.example'));
    }
    gate.record(request(`quiet.${id}.example`));
    await audit.flush();
  }

  const rows = await db.selectFrom('egress').selectAll().execute();
  const bytes = rows.reduce((sum, { host, path }) => sum + 250 + host.length + path.length, 0);
  expect(bytes).toBeLessThan(LIMIT * 1.1);
  const { allowed, refused } = Object.groupBy(
    rows.filter((row) => row.owner_id === 'ses_1'),
    (row) => row.verdict,
  );
  const requestsIn = (entries) => entries.reduce((sum, { count }) => sum + (count ?? 1), 0);
  expect([requestsIn(allowed), requestsIn(refused)]).toEqual([603, 600]);
  expect(new Set(allowed.map(({ host }) => host))).toEqual(
    new Set(['registry.example', 'quiet.job_1.example', 'quiet.job_2.example', 'quiet.job_3.example']),
  );

  const audit = replica();
  const gate = gateFor({ ...job, id: 'job_4' }, { hosts: [], setting: '' }, undefined, audit);
  await gate.requireRoom();
  for (let n = 0; n < 20; n++) gate.record(request(`${n}.example`));
  audit.record('ses_2', request('registry.example'));
  expect((await audit.list('job_4', { limit: 100 })).data).toHaveLength(20);
  await expect(gate.requireRoom()).rejects.toThrow('The audit log of ses_1 is full');
  expect((await audit.list('ses_2', { limit: 100 })).data).toMatchObject([{ count: null }]);
});

test('a call with more addresses than may wait to be logged is refused before any is lost', () => {
  const audit = new AuditLog({ clock: { now: () => 0 } });
  vi.spyOn(globalThis, 'setImmediate').mockImplementationOnce(() => {});
  const visit = { method: 'GET', url: new URL('https://site.example/') };
  expect(() => {
    for (let n = 0; n < 50_000; n++) recordVisit(audit, 'ses_1', visit);
  }).toThrow('too many addresses');
  // A request that has been made is still recorded.
  expect(() => recordVisit(audit, 'ses_1', { ...visit, status: 200 })).not.toThrow();
});
