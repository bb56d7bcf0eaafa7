import { createHmac } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { newUser } from '../support/cli.ts';
import { startHost } from '../support/hosts.ts';
import { startTollgate, startWithGitHub } from '../support/server.ts';
import { announceIssue, issueNumbered, startReceiver } from '../support/triggers.ts';

const files = { 'environment.toml': 'name = "echo"\nharness = "command"\ncommand = ["cat"]\n' };

function userOf({ url, key }, env) {
  const user = newUser({ files, env: { TOLLGATE_URL: url, TOLLGATE_API_KEY: key, ...env } });
  async function output(...args) {
    const { code, stdout, stderr } = await user.tollgate(args);
    expect(code, stderr).toBe(0);
    return stdout;
  }
  return { ...user, output, json: async (...args) => JSON.parse(await output(...args, '--json')) };
}

test("a person makes a trigger on an app's event, forwards its events and reads its history", async () => {
  const { tollgate } = await startWithGitHub();
  const user = userOf(tollgate, { COMPOSIO_WEBHOOK_SECRET: 'the secret' });
  const type = 'GITHUB_ISSUE_ADDED_EVENT';
  expect(await user.output('triggers', 'types', type)).toMatch(/^repo +string +yes.*^title +string/ms);
  const settings = ['owner=mona', 'repo=shop', 'interval=5', '--prompt', 'See {{number}}', '--at-once', '2'];
  expect(await user.json('triggers', 'create', 'triage', '--on', type, ...settings)).toMatchObject({
    trigger_config: { repo: 'shop', interval: 5 },
    max_concurrent_runs: 2,
  });
  const inbound = await user.json('triggers', 'inbound', 'set', 'github');
  await announceIssue(tollgate, inbound, issueNumbered(1));

  const app = await startHost();
  const listener = user.start(['triggers', 'listen', 'triage', '--forward', `http://${app.address}/hook`]);
  await expect.poll(() => listener.output.stderr).toContain('Listening');
  await announceIssue(tollgate, inbound, issueNumbered(2));
  await expect.poll(() => listener.output.stderr).toContain('Forwarded: 200');
  const [{ headers, body }, ...others] = app.requests;
  const signed = `${headers['webhook-id']}.${headers['webhook-timestamp']}.${body}`;
  expect(headers['webhook-signature']).toBe(
    `v1,${createHmac('sha256', 'the secret').update(signed).digest('base64')}`,
  );
  expect([JSON.parse(body).data.number, others]).toEqual([2, []]);
  listener.child.kill('SIGINT');
  expect(await listener.done).toMatchObject({ code: 0, stdout: expect.stringContaining(type) });

  const statuses = async () =>
    (await tollgate.get('/v1/triggers/triage/firings')).data.map((each) => each.run_status);
  await expect.poll(statuses).toEqual(['completed', 'completed']);
  expect(await user.output('triggers', 'show', 'triage')).toMatch(/owner=mona.*completed +ses_/s);
});

test('a person adds a webhook, sees why it fails and replays it', async () => {
  const receiver = Object.assign(await startReceiver(), { status: 500 });
  const tollgate = await startTollgate({ hosts: [receiver] });
  const user = userOf(tollgate);
  const [, id] = /(wh_\w+).*whsec_/s.exec(
    await user.output('webhooks', 'create', receiver.url, '--event', 'run.finished'),
  );
  await (await tollgate.newSession()).run('true');
  await expect
    .poll(async () => (await tollgate.get(`/v1/webhooks/${id}/deliveries`)).data[0].attempts)
    .not.toEqual([]);
  const table = await user.output('webhooks', 'deliveries', id);
  expect(table).toMatch(/run.finished.*pending.*The receiver answered 500/);
  receiver.status = 200;
  expect(await user.json('webhooks', 'replay', id, /del_\w+/.exec(table)[0])).toEqual({ replayed: 1 });
  await expect.poll(() => receiver.accepted).not.toEqual([]);
});

test('a server that a command starts leaves runs to one that lasts', async () => {
  const user = newUser({ files, env: { TZ: 'Asia/Tokyo' } });
  const created = await user.tollgate([
    'triggers',
    'create',
    'digest',
    '--cron',
    '@yearly',
    '--prompt',
    'Go',
  ]);
  expect(created).toMatchObject({
    stdout: expect.stringContaining('(Asia/Tokyo)'),
    stderr: expect.stringContaining('tollgate serve'),
  });
  await user.tollgate(['triggers', 'fire', 'digest']);

  const listener = user.start(['triggers', 'listen']);
  await expect.poll(() => listener.output.stderr).toContain('Listening');
  // Long enough for its background work to begin, which takes a second.
  await sleep(1500);
  listener.child.kill('SIGINT');
  await listener.done;

  const before = new Date().toISOString();
  const { api } = await user.serve();
  const firing = async () => (await api.get('/v1/triggers/digest/firings')).data[0];
  await expect.poll(async () => (await firing()).run_status).toBe('completed');
  expect((await firing()).started_at > before).toBe(true);
});
