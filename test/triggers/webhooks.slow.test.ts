import { Webhook } from 'standardwebhooks';
import { expect, test } from 'vitest';
import { DAY, HOUR, SECOND } from '../../src/base/clock.ts';
import { storedBytes } from '../support/cli.ts';
import { databaseOf } from '../support/database.ts';
import { startHost } from '../support/hosts.ts';
import { manualClock, startTollgate } from '../support/server.ts';
import { startReceiver } from '../support/triggers.ts';

async function startWithWebhook({ events = ['run.started'], hosts = [], ...options } = {}) {
  const receiver = await startReceiver();
  const tollgate = await startTollgate({ ...options, hosts: [receiver, ...hosts] });
  const webhook = await tollgate.post('/v1/webhooks', { url: receiver.url, events });
  const path = `/v1/webhooks/${webhook.id}`;
  const deliveries = async (query = '') => (await tollgate.get(`${path}/deliveries${query}`)).data;
  async function afterAttempt(count) {
    await expect.poll(async () => (await deliveries())[0]?.attempts).toHaveLength(count);
    return (await deliveries())[0];
  }
  return { tollgate, receiver, webhook, path, deliveries, afterAttempt };
}

const run = async (tollgate) => (await tollgate.newSession()).run('true');

test('the chosen events arrive signed per Standard Webhooks, by both secrets after a rotation', async () => {
  const { tollgate, receiver, webhook, path } = await startWithWebhook({ events: ['run.*'] });
  const { id } = await run(tollgate);
  await expect.poll(() => receiver.accepted).toHaveLength(2);
  const verify = (secret, { body, headers }) => new Webhook(secret).verify(body, headers);
  const events = receiver.accepted.map((request) => verify(webhook.secret, request));
  expect(events.map(({ type }) => type).sort()).toEqual(['run.finished', 'run.started']);
  expect(events[0]).toMatchObject({ id: receiver.accepted[0].headers['webhook-id'], data: { run_id: id } });
  expect(receiver.accepted[0].url).toBe('/in?from=tollgate');

  const { secret } = await tollgate.post(`${path}/rotate_secret`);
  expect(() => verify(secret, receiver.accepted[0])).toThrow('signature');
  await run(tollgate);
  await expect.poll(() => receiver.accepted).toHaveLength(4);
  expect(verify(secret, receiver.accepted[3])).toEqual(verify(webhook.secret, receiver.accepted[3]));

  const seen =
    JSON.stringify([await tollgate.get('/v1/webhooks'), tollgate.logs]) + storedBytes(tollgate.dataDir);
  for (const each of [secret, webhook.secret]) expect(seen).not.toContain(each.slice(6));
});

test('a failed delivery waits longer each time, keeps its id, and can be replayed', async () => {
  const clock = manualClock();
  const { tollgate, receiver, path, deliveries, afterAttempt } = await startWithWebhook({ clock });
  const waitOf = ({ next_attempt_at }) => Math.floor((Date.parse(next_attempt_at) - clock.now()) / SECOND);
  receiver.status = 500;
  await run(tollgate);
  expect(waitOf(await afterAttempt(1))).toBe(2);

  receiver.status = 'cut';
  clock.advance(3 * SECOND);
  expect(waitOf(await afterAttempt(2))).toBe(4);

  Object.assign(receiver, { status: 429, headers: { 'retry-after': '600' } });
  clock.advance(5 * SECOND);
  expect(waitOf(await afterAttempt(3))).toBe(600);

  Object.assign(receiver, { status: 307, headers: { location: '/elsewhere' } });
  expect(await tollgate.post(`${path}/replay`)).toEqual({ replayed: 1 });
  const { id, event_id } = await afterAttempt(4);

  receiver.status = 200;
  clock.advance(3 * SECOND);
  await afterAttempt(5);
  await tollgate.post(`${path}/deliveries/${id}/replay`);
  const { status, attempts } = await afterAttempt(6);
  expect([status, ...attempts.map(({ response_status }) => response_status)]).toEqual([
    'delivered',
    ...[500, null, 429, 307, 200, 200],
  ]);
  expect(attempts[3].error).toContain('Redirects are not followed');
  expect(JSON.stringify(attempts)).not.toContain('private reply');
  expect(receiver.requests.map(({ headers }) => headers['webhook-id'])).toEqual(Array(6).fill(event_id));
  expect((await tollgate.get(`${path}/deliveries/${id}`)).payload).toEqual(receiver.accepted[1].event);

  clock.advance(30 * DAY);
  await expect.poll(() => deliveries()).toEqual([]);
});

test('a delivery is given up after 25 attempts, until it is replayed', async () => {
  const clock = manualClock();
  const { tollgate, receiver, path, deliveries, afterAttempt } = await startWithWebhook({ clock });
  receiver.status = 503;
  await run(tollgate);
  await afterAttempt(1);
  // Straight to the last attempt: each of the others would take the server a moment to notice.
  await using db = await databaseOf(tollgate);
  await db.updateTable('deliveries').set({ failures: 24 }).execute();
  clock.advance(HOUR);
  expect(await afterAttempt(2)).toMatchObject({ status: 'failed', next_attempt_at: null });
  expect([await deliveries('?status=pending'), await deliveries('?status=failed')]).toMatchObject([[], [{}]]);

  receiver.status = 200;
  await tollgate.post(`${path}/replay`);
  expect((await afterAttempt(3)).status).toBe('delivered');
});

test('a receiver that never answers holds up no other, and two servers send each event once', async () => {
  const silent = Object.assign(await startReceiver('silent.example'), { status: 'never' });
  const { tollgate, receiver } = await startWithWebhook({ hosts: [silent], events: ['*'] });
  await startTollgate({ dataDir: tollgate.dataDir, hosts: [receiver, silent] });
  await tollgate.post('/v1/webhooks', { url: silent.url, events: ['run.started'] });

  const session = await tollgate.newSession();
  await session.run('true');
  await expect.poll(() => silent.requests).toHaveLength(1);
  await session.act('end');
  const published = (await session.events()).filter(({ type }) => /^(run|session)\./.test(type));
  await expect.poll(() => receiver.accepted.length).toBeGreaterThanOrEqual(published.length);
  expect(receiver.accepted.map(({ event }) => event.data.seq).sort()).toEqual(
    published.map(({ seq }) => seq),
  );
  expect(silent.requests).toHaveLength(1);
});

test('a private address gets nothing, and the history names the setting that would allow it', async () => {
  const { tollgate, path, afterAttempt } = await startWithWebhook();
  const local = await startHost();
  await tollgate.patch(path, { url: `http://${local.address}` });
  await run(tollgate);
  expect((await afterAttempt(1)).attempts[0].error).toContain(
    `"${local.address}" under outbound.allow_private`,
  );
  expect(local.requests).toEqual([]);
});

test('a bad URL or event is refused with the fix', async () => {
  const tollgate = await startTollgate();
  const refusal = async (body) => (await tollgate.call('POST', '/v1/webhooks', body)).body.error.message;
  for (const url of ['example.com', 'ftp://example.com', 'https://me:password@example.com', 'https://']) {
    expect(await refusal({ url })).toContain('url must be a URL such as');
  }
  expect(await refusal({ url: 'https://a.example', events: ['run.finish'] })).toContain(
    'mean "run.finished"',
  );
});
