import { sql } from 'kysely';
import { expect, test } from 'vitest';
import { databaseOf } from '../support/database.ts';
import { startTollgate } from '../support/server.ts';

test('a trigger that is paused while its session is being made starts no run until it is resumed', async () => {
  const tollgate = await startTollgate();
  const environment = await tollgate.post('/v1/environments', {
    name: 'shell',
    harness: 'command',
    command: ['sh'],
  });
  const { id } = await tollgate.post('/v1/triggers', {
    cron: '0 0 1 1 *',
    environment_id: environment.id,
    prompt: 'true',
  });
  const path = `/v1/triggers/${id}`;
  const firing = async () => (await tollgate.get(`${path}/firings`)).data[0].status;

  // The database itself pauses it, since no request could be timed to that moment.
  await using db = await databaseOf(tollgate);
  await sql`create trigger pause after insert on triggered_sessions begin update triggers set paused_at = 1; end`.execute(
    db,
  );
  await tollgate.post(`${path}/firings`);
  await expect.poll(async () => (await tollgate.get('/v1/sessions')).data[0]?.status).toBe('ended');
  expect([await firing(), (await tollgate.get(path)).error]).toEqual(['queued', null]);

  await sql`drop trigger pause`.execute(db);
  await tollgate.post(`${path}/resume`);
  await expect.poll(firing).toBe('started');
});
