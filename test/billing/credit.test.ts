import { once } from 'node:events';
import { readdirSync, utimesSync } from 'node:fs';
import { createServer, request } from 'node:http';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { DAY } from '../../src/base/clock.ts';
import { settleCharge } from '../../src/platform/ledger/ledger.ts';
import { newUser } from '../support/cli.ts';
import { databaseOf } from '../support/database.ts';
import { scratchFolder } from '../support/scratch.ts';
import { manualClock, startTollgate } from '../support/server.ts';

const CREDITS = '/v1/billing/credits';
const KEYED = { 'idempotency-key': 'the-first' };
const balanceOf = async (tollgate) => (await tollgate.get('/v1/billing/balance')).balance_usd;

test('a credit with one key is added once, at the same time or much later', async () => {
  const clock = manualClock();
  const tollgate = await startTollgate({ clock });
  const credit = (amount_usd) => tollgate.call('POST', CREDITS, { amount_usd }, KEYED);
  const replies = await Promise.all([credit(5), credit(5), credit(5)]);
  clock.advance(30 * DAY);
  replies.push(await credit(5));
  expect(new Set(replies.map(({ status, body }) => `${status} ${body.id}`)).size).toBe(1);
  expect((await credit(6)).body.error.code).toBe('idempotency_key_reused');
  expect(await balanceOf(tollgate)).toBe(5);
});

test('the command that is run again after a lost reply adds nothing, and after an answer or a day adds more', async () => {
  const tollgate = await startTollgate();
  let losesReplies = true;
  const relay = createServer((message, response) => {
    const { method, headers, url } = message;
    const onward = request(tollgate.url + url, { method, headers }, (reply) => {
      if (losesReplies) return void reply.resume().on('end', () => response.destroy());
      reply.pipe(response.writeHead(reply.statusCode, reply.headers));
    });
    message.pipe(onward);
  });
  await once(relay.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => relay.close().closeAllConnections());
  const TOLLGATE_URL = `http://127.0.0.1:${relay.address().port}`;
  const XDG_STATE_HOME = scratchFolder();
  const user = newUser({ env: { TOLLGATE_URL, TOLLGATE_API_KEY: tollgate.key, XDG_STATE_HOME } });
  const credit = () => user.tollgate(['billing', 'credit', '20']);

  expect((await credit()).stderr).toContain('Run the same command again');
  losesReplies = false;
  expect(await credit()).toMatchObject({ code: 0, stderr: expect.stringContaining('count as one') });
  expect(await balanceOf(tollgate)).toBe(20);

  losesReplies = true;
  await credit();
  expect(await balanceOf(tollgate)).toBe(40);
  const unanswered = join(XDG_STATE_HOME, 'tollgate/unanswered');
  const longAgo = new Date(Date.now() - 2 * DAY);
  for (const name of readdirSync(unanswered)) utimesSync(join(unanswered, name), longAgo, longAgo);
  losesReplies = false;
  expect((await credit()).stdout).toContain('The balance is $60.00');
});

test('an operator corrects a credit or a charge with another entry, which a repeat or a later charge leaves alone', async () => {
  const tollgate = await startTollgate();
  const { id, workspace_id: workspaceId } = await tollgate.post(CREDITS, { amount_usd: 200 });
  const correct = (entry, amount_usd, api = tollgate) =>
    api.call('POST', `/v1/billing/transactions/${entry}/corrections`, { amount_usd });
  const { body: correction } = await correct(id, 20);
  expect(correction).toMatchObject({ kind: 'correction', subject_id: id, amount_usd: -180, balance_usd: 20 });
  expect((await correct(id, 20)).body).toEqual(correction);
  expect((await correct(id, 25)).body).toMatchObject({ amount_usd: 5, balance_usd: 25 });
  expect((await correct(correction.id, 0)).status).toBe(409);
  const other = await tollgate.post('/v1/workspaces', { name: 'other' });
  const elsewhere = { amount_usd: 0, workspace_id: other.id };
  expect((await tollgate.call('POST', `/v1/billing/transactions/${id}/corrections`, elsewhere)).status).toBe(
    404,
  );
  const admin = tollgate.as((await tollgate.post('/v1/api_keys', { name: 'a', kind: 'admin' })).key);
  expect((await correct(id, 999, admin)).status).toBe(403);

  await using db = await databaseOf(tollgate);
  const charge = {
    workspaceId,
    kind: 'tool_calls',
    subjectId: 'ses_a',
    description: 'Tool calls',
    mayFall: true,
  };
  const chargeUpTo = (usd) => settleCharge(db, { ...charge, totalMicros: usd * 1e6 }, 0);
  await chargeUpTo(3);
  const [charged] = (await tollgate.get('/v1/billing/transactions')).data;
  expect((await correct(charged.id, 0)).body).toMatchObject({ amount_usd: 3, balance_usd: 25 });
  await chargeUpTo(5);
  // A call that is taken back after it was charged.
  await chargeUpTo(4);
  expect(await balanceOf(tollgate)).toBe(24);
});

test('paid work with one key starts once, and a refusal leaves the key free', async () => {
  const tollgate = await startTollgate({ config: { pricing: { require_credit: true } } });
  const job = { script: { entrypoint: 'true' } };
  expect((await tollgate.call('POST', '/v1/training_jobs', job, KEYED)).status).toBe(402);
  await tollgate.post(CREDITS, { amount_usd: 1 });
  const session = await tollgate.newSession();
  for (const [path, body, headers] of [
    ['/v1/training_jobs', job, KEYED],
    [`${session.path}/runs`, { prompt: 'true' }, { 'idempotency-key': 'the-second' }],
  ]) {
    expect(await tollgate.post(path, body, headers)).toEqual(await tollgate.post(path, body, headers));
    expect((await tollgate.get(path)).data).toHaveLength(1);
  }
});
