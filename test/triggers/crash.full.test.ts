import { stringify } from 'smol-toml';
import { expect, test } from 'vitest';
import { newUser } from '../support/cli.ts';
import { GITHUB_TOKEN, startGitHub } from '../support/hosts.ts';
import { writeFiles } from '../support/scratch.ts';
import { announceIssue, ISSUE_ADDED, issueNumbered, newTrigger, startReceiver } from '../support/triggers.ts';

const EVENTS = 200;
const PATIENTLY = { timeout: 150_000, interval: 250 };

test('with the receiver down and the server killed, each of 200 events arrives and starts exactly one run', async () => {
  const github = await startGitHub();
  // With TLS, the handshakes of the failed attempts would cost more than all the rest.
  const receiver = Object.assign(await startReceiver(null), { status: 'cut' });
  const user = newUser();
  const outbound = { connect_to: github.connectTo, allow_private: [receiver.address] };
  writeFiles(user.dataDir, { 'tollgate.toml': stringify({ outbound }) });
  let server = await user.serve();
  const { api } = server;
  async function killAndRestart() {
    server.child.kill('SIGKILL');
    await server.done;
    server = await user.serve();
  }

  const { account_id } = await api.post('/v1/integrations/composio/github/connect', { token: GITHUB_TOKEN });
  const inbound = await api.post('/v1/inbound_webhooks', { account_id });
  const subscription = await api.post('/api/v3/webhook_subscriptions', { webhook_url: receiver.url });
  // The hourly limit keeps some events queued through the kills, however fast runs start.
  const limits = { max_concurrent_runs: 20, max_runs_per_hour: EVENTS - 50 };
  const { path } = await newTrigger(api, { ...ISSUE_ADDED, ...limits, prompt: '{{number}}' });
  const list = async (path) =>
    (await server.api.get(`${path}${path.includes('?') ? '&' : '?'}limit=1000`)).data;
  const started = async () => (await list(`${path}/firings?status=started`)).length;
  const numbers = Array.from({ length: EVENTS }, (_, index) => index + 1);
  const announce = (number) => announceIssue(server.api, inbound, issueNumbered(number));

  // Killed as events come in. The app sends again only those that got no answer, and a few that did.
  const sending = numbers.map((number) => announce(number).catch(() => undefined));
  await sending[EVENTS / 4];
  await killAndRestart();
  const replies = await Promise.all(sending);
  const again = numbers.filter((number) => number % 10 === 0 || replies[number - 1]?.status !== 200);
  for (const { status } of await Promise.all(again.map(announce))) expect(status).toBe(200);

  // Killed as runs start, and then as deliveries are in flight.
  await expect.poll(started, PATIENTLY).toBeGreaterThan(20);
  await killAndRestart();
  expect(receiver.accepted).toEqual([]);
  receiver.status = 'never';
  const tried = receiver.requests.length;
  await server.api.post(`/v1/webhooks/${subscription.id}/replay`);
  await expect.poll(() => receiver.requests.length, PATIENTLY).toBeGreaterThan(tried);
  server.child.kill('SIGKILL');
  receiver.status = 200;
  await killAndRestart();
  await server.api.patch(path, { max_runs_per_hour: 1000 });

  const arrived = () =>
    new Map(receiver.accepted.map(({ headers, event }) => [headers['webhook-id'], event.data.number]));
  const sorted = (values) => [...values].sort((a, b) => a - b);
  await expect.poll(() => sorted(arrived().values()), PATIENTLY).toEqual(numbers);
  await expect.poll(started, PATIENTLY).toBe(EVENTS);

  // Counted from the sessions' transcripts, and not from the trigger's own history.
  const prompts = [];
  for (const { id } of await list('/v1/sessions')) {
    prompts.push(...(await server.api.session(id).events('run.started')).map(({ data }) => data.prompt));
  }
  expect(sorted(prompts.map((prompt) => Number.parseInt(prompt, 10)))).toEqual(numbers);
}, 300_000);
