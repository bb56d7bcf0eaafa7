import { createHmac } from 'node:crypto';
import { describe, expect, test } from 'vitest';
import { DAY, HOUR, MINUTE, SECOND } from '../../src/base/clock.ts';
import { callScript } from '../support/api.ts';
import { storedBytes } from '../support/cli.ts';
import { readTable } from '../support/database.ts';
import { GITHUB_TOKEN, OTHER_GITHUB_TOKEN, REPO, startGitHub, startHost } from '../support/hosts.ts';
import { manualClock, startTollgate, startWithGitHub } from '../support/server.ts';
import {
  announceIssue,
  askGitHub,
  ISSUE_ADDED,
  issueNumbered,
  newTrigger,
  openIssue,
  startReceiver,
} from '../support/triggers.ts';

const HOURLY = { cron: '0 * * * *' };

async function startWatching(options) {
  const clock = manualClock();
  const started = await startWithGitHub({ clock, ...options });
  const { account_id } = started.account;
  return { ...started, clock, inbound: await started.tollgate.post('/v1/inbound_webhooks', { account_id }) };
}

const statusOf = async (tollgate, { session_id }) => (await tollgate.session(session_id).get()).status;

test('a new issue starts a sandboxed run, whose comment waits for approval and is then posted once', async () => {
  const { tollgate, github, clock } = await startWatching({
    config: { limits: { approval_wait_seconds: 0 } },
  });
  await openIssue(github, { title: 'From before the trigger' });
  const comment = {
    tool_slug: 'GITHUB_CREATE_AN_ISSUE_COMMENT',
    arguments: { ...REPO, issue_number: 0, body: 'Seen' },
  };
  const agent = `
    const number = /(?:Answer issue |"issue_number":)(\\d+)/.exec(require("fs").readFileSync(0, "utf8"))[1];
    ${callScript('COMPOSIO_MULTI_EXECUTE_TOOL', { tools: [comment] }).replace('"issue_number":0', '"issue_number":+number')}`;
  const trigger = await newTrigger(
    tollgate,
    { ...ISSUE_ADDED, prompt: 'Answer issue {{number}}', keep_session_minutes: 0 },
    {
      command: ['node', '-e', agent],
      tools: { composio: { toolkits: ['github'], require_approval: { tags: ['createHint'] } } },
    },
  );
  const { number } = await openIssue(github, { title: 'The cart is empty' });
  const comments = () => askGitHub(github, 'GET', `/issues/${number}/comments`);
  clock.advance(MINUTE);
  const [firing] = await trigger.until('completed');
  expect((await trigger.runOf(firing)).output).toContain('approval_pending');
  expect(await comments()).toEqual([]);

  // Overnight another session comes and goes, and the one that waits for a person stays.
  const other = await newTrigger(tollgate, { ...HOURLY, keep_session_minutes: 0 }, { name: 'other' });
  clock.advance(8 * HOUR);
  const [passing] = await other.until('completed');
  await expect.poll(() => statusOf(tollgate, passing)).toBe('ended');
  expect(await statusOf(tollgate, firing)).toBe('idle');

  const [approval] = (await tollgate.get('/v1/approvals?status=pending')).data;
  expect(approval).toMatchObject({ session_id: firing.session_id, arguments: { issue_number: number } });
  await Promise.all([1, 2].map(() => tollgate.post(`/v1/approvals/${approval.id}/approve`)));
  await expect.poll(() => statusOf(tollgate, firing)).toBe('ended');
  expect(await comments()).toMatchObject([{ body: 'Seen', user: { login: 'mona' } }]);
  expect(await trigger.firings()).toHaveLength(1);
  expect((await tollgate.session(firing.session_id).get()).tool_calls).toBe(1);
});

describe("an app's event", () => {
  test('is stored encrypted, in its history and on its way to a receiver', async () => {
    const [github, receiver] = await Promise.all([startGitHub(), startReceiver()]);
    const tollgate = await startTollgate({ hosts: [github, receiver] });
    const { account_id } = await tollgate.post('/v1/integrations/composio/github/connect', {
      token: GITHUB_TOKEN,
    });
    const inbound = await tollgate.post('/v1/inbound_webhooks', { account_id });
    const { id } = await tollgate.post('/api/v3/webhook_subscriptions', { webhook_url: receiver.url });
    const trigger = await newTrigger(tollgate, { ...ISSUE_ADDED, max_runs_per_hour: 1 });
    await announceIssue(tollgate, inbound, issueNumbered(1));
    const title = 'For your eyes only';
    await announceIssue(tollgate, inbound, issueNumbered(2, { title }));

    const [, firing] = await trigger.until('completed', 'queued');
    await expect.poll(() => receiver.accepted.map(({ event }) => event.data.title)).toContain(title);
    const [delivery] = (await tollgate.get(`/v1/webhooks/${id}/deliveries`)).data;
    expect((await tollgate.get(`/v1/webhooks/${id}/deliveries/${delivery.id}`)).payload.data.title).toBe(
      title,
    );
    expect((await tollgate.get(`${trigger.path}/firings/${firing.id}`)).data.title).toBe(title);
    expect(storedBytes(tollgate.dataDir).includes(title)).toBe(false);
  });

  test('is not reported from a pause, and is not lost to an outage of the app', async () => {
    let isDown = false;
    const { tollgate, github, clock, inbound } = await startWatching({
      beforeRelay: ({ method }, response) =>
        isDown && method === 'GET' && response.writeHead(503).end('Down'),
    });
    const trigger = await newTrigger(tollgate, { ...ISSUE_ADDED, prompt: '{{number}}' });
    await tollgate.post(`${trigger.path}/pause`);
    const unseen = await openIssue(github, { title: 'During the pause' });
    expect((await announceIssue(tollgate, inbound, unseen)).body).toEqual({ events: 0 });
    await tollgate.post(`${trigger.path}/resume`);

    isDown = true;
    await openIssue(github, { title: 'During the outage' });
    clock.advance(MINUTE);
    await expect.poll(async () => (await trigger.get()).error?.message).toContain('GitHub answered 503');
    isDown = false;
    clock.advance(MINUTE);
    const [firing] = await trigger.until('completed');
    expect((await tollgate.get(`${trigger.path}/firings/${firing.id}`)).data.title).toBe('During the outage');
    expect((await trigger.get()).error).toBeNull();
  });

  test('with a bad signature or over the limit gets a clear error, and the next one works', async () => {
    const { tollgate, github, clock, inbound } = await startWatching({
      config: { limits: { event_bytes: 2048 } },
    });
    const trigger = await newTrigger(tollgate, ISSUE_ADDED);
    const body = 'x'.repeat(3000);
    const refusals = [
      [
        await announceIssue(tollgate, { ...inbound, secret: 'another' }, issueNumbered(1)),
        401,
        'same secret',
      ],
      [
        await announceIssue(tollgate, inbound, issueNumbered(1), { 'x-hub-signature-256': '' }),
        401,
        'signature is missing',
      ],
      [
        await announceIssue(tollgate, { ...inbound, url: `${inbound.url}0` }, issueNumbered(1)),
        404,
        'No account',
      ],
      [
        await announceIssue(tollgate, inbound, issueNumbered(1), {
          'content-type': 'application/x-www-form-urlencoded',
        }),
        400,
        'application/json',
      ],
      [await announceIssue(tollgate, inbound, issueNumbered(1, { body })), 413, 'limits.event_bytes'],
    ];
    for (const [reply, status, message] of refusals) {
      expect(reply).toMatchObject({ status, body: { error: { message: expect.stringContaining(message) } } });
    }
    expect((await tollgate.get('/v1/inbound_webhooks')).data[0].last_refusal.code).toBe('request_too_large');

    await openIssue(github, { title: 'Too long', body });
    clock.advance(MINUTE);
    await trigger.until('dropped');
    await announceIssue(tollgate, inbound, issueNumbered(9));
    const [dropped] = await trigger.until('dropped', 'completed');
    expect(dropped.error.message).toMatch(/"issue:\d+" was dropped.*limits.event_bytes/);
  });

  test('of an account that is gone, or that hangs, holds up no other trigger', async () => {
    let hangs = false;
    const { tollgate, github, clock, account, inbound } = await startWatching({
      beforeRelay: ({ url }) => hangs && url.includes('/pulls') && new Promise(() => {}),
    });
    await tollgate.post('/v1/integrations/composio/github/connect', {
      token: OTHER_GITHUB_TOKEN,
      alias: 'bot',
    });
    const broken = await newTrigger(tollgate, { ...ISSUE_ADDED, account: account.account_id });
    await newTrigger(tollgate, {
      trigger_slug: 'GITHUB_PULL_REQUEST_EVENT',
      trigger_config: REPO,
      account: 'bot',
    });
    const healthy = await newTrigger(tollgate, { ...ISSUE_ADDED, account: 'bot' });

    hangs = true;
    await tollgate.patch(`/api/v3/connected_accounts/${account.account_id}/status`, { enabled: false });
    const issue = await openIssue(github, { title: 'One' });
    expect((await announceIssue(tollgate, inbound, issue)).body.error.message).toContain('is INACTIVE');
    await tollgate.delete(`/v1/integrations/composio/${account.account_id}`);
    clock.advance(MINUTE);
    await healthy.until('completed');
    expect(await broken.get()).toMatchObject({
      error: { code: 'no_connected_account', message: expect.stringContaining('tollgate connect github') },
    });

    expect((await tollgate.patch(broken.path, { account: 'bot' })).error).toBeNull();
    await openIssue(github, { title: 'Two' });
    clock.advance(MINUTE);
    await Promise.all([broken.until('completed'), healthy.until('completed', 'completed')]);
  });

  test("from Slack reaches each of the account's instances, unless it is for another installation", async () => {
    const slack = await startHost('slack.com', (_request, response) =>
      response.end(JSON.stringify({ ok: true, team_id: 'T1', user_id: 'U1', channels: [], messages: [] })),
    );
    const tollgate = await startTollgate({ hosts: [slack] });
    const { account_id } = await tollgate.post('/v1/integrations/composio/slack/connect', {
      token: 'xoxb-test',
    });
    const secret = 'the-signing-secret-of-the-app';
    const { url } = await tollgate.post('/v1/inbound_webhooks', { account_id });
    expect(await tollgate.post('/v1/inbound_webhooks', { account_id, secret })).toMatchObject({ url });
    for (const trigger_config of [{}, { interval: 5 }]) {
      const watch = { connected_account_id: account_id, trigger_config };
      await tollgate.post('/api/v3/trigger_instances/SLACK_RECEIVE_MESSAGE/upsert', watch);
    }

    function send(payload) {
      const [body, time] = [JSON.stringify(payload), String(Math.floor(Date.now() / 1000))];
      const signature = createHmac('sha256', secret).update(`v0:${time}:${body}`).digest('hex');
      const headers = { 'x-slack-request-timestamp': time, 'x-slack-signature': `v0=${signature}` };
      return tollgate.as().post(new URL(url).pathname, body, headers);
    }
    const event = {
      type: 'message',
      channel: 'C1',
      channel_type: 'channel',
      ts: '1.2',
      user: 'U9',
      text: 'Hi',
    };
    const seenBy = (...authorizations) =>
      send({ type: 'event_callback', team_id: 'T1', event, authorizations });
    expect(await send({ type: 'url_verification', challenge: 'abc' })).toEqual({ challenge: 'abc' });
    expect([
      await seenBy(),
      await seenBy({ team_id: 'T2', user_id: 'U1' }),
      await seenBy({ team_id: 'T1', user_id: 'U2' }),
      await seenBy({ team_id: 'T1', user_id: 'U1' }),
    ]).toEqual([0, 0, 0, 2].map((events) => ({ events })));
  });
});

describe('runs', () => {
  test('wait their turn under the limits at once and per hour', async () => {
    const clock = manualClock();
    const tollgate = await startTollgate({ clock });
    const trigger = await newTrigger(
      tollgate,
      { cron: '@yearly', max_concurrent_runs: 2, max_runs_per_hour: 3, tool_call_cap: 7 },
      { command: ['sleep', '60'] },
    );
    const interrupt = ({ session_id }) => tollgate.session(session_id).act('interrupt');
    for (let count = 0; count < 4; count++) await tollgate.post(`${trigger.path}/firings`);
    const [first, second] = await trigger.until('running', 'running', 'queued', 'queued');
    clock.advance(MINUTE);
    expect(await interrupt(first)).toMatchObject({ tool_call_cap: 7 });
    await interrupt(second);
    await trigger.until('interrupted', 'interrupted', 'running', 'queued');

    clock.advance(HOUR);
    const [, , third, fourth] = await trigger.until('interrupted', 'interrupted', 'running', 'running');
    expect([second, third, fourth].map(({ started_at }) => started_at.slice(11, 16))).toEqual([
      '00:00',
      '00:01',
      '01:01',
    ]);
    await expect.poll(() => statusOf(tollgate, first)).toBe('ended');

    await tollgate.delete(trigger.path);
    expect((await interrupt(third)).status).toBe('idle');
    clock.advance(HOUR);
    await expect.poll(() => statusOf(tollgate, third)).toBe('ended');
    expect(await statusOf(tollgate, fourth)).toBe('running');
  });

  test('of a schedule fire once for all missed ticks, and wait while they cannot start', async () => {
    const clock = manualClock();
    const tollgate = await startTollgate({ clock });
    const secret = { name: 'KEY', value: 'the-value', bindings: [{ host: 'api.example' }] };
    await tollgate.post('/v1/secrets', secret);
    const trigger = await newTrigger(
      tollgate,
      { cron: '0 9 * * *', timezone: 'America/New_York', prompt: 'Report for {{scheduled_at}}' },
      { secrets: ['KEY'] },
    );
    await tollgate.delete('/v1/secrets/KEY');
    clock.advance(3 * DAY);
    await trigger.until('queued');
    expect(await trigger.get()).toMatchObject({
      error: { code: 'missing_secret' },
      next_tick_at: '2030-01-04T14:00:00.000Z',
    });
    clock.advance(DAY);
    await trigger.until('queued', 'dropped');
    // The new tick is tried too. Its failure must be on record before the secret is back.
    await expect
      .poll(() => readTable(tollgate, 'triggers'))
      .toMatchObject([{ retry_at: clock.now() + 5 * SECOND }]);

    await tollgate.post('/v1/secrets', secret);
    await tollgate.post(`${trigger.path}/resume`);
    const [firing] = await trigger.until('completed', 'dropped');
    expect((await trigger.runOf(firing)).output).toBe('Report for 2030-01-01T14:00:00.000Z');
    expect([(await trigger.get()).error, (await tollgate.get('/v1/sessions')).data.length]).toEqual([
      null,
      1,
    ]);

    await tollgate.post(`${trigger.path}/pause`);
    clock.advance(30 * DAY);
    await tollgate.post(`${trigger.path}/resume`);
    await trigger.until();
  });
});

test('the stream resumes after Last-Event-ID, carries only its own workspace, and ends with its key', async () => {
  const { tollgate, account } = await startWithGitHub();
  const watch = { connected_account_id: account.account_id, trigger_config: { owner: 'mona', repo: 'shop' } };
  await tollgate.post('/api/v3/trigger_instances/GITHUB_ISSUE_ADDED_EVENT/upsert', watch);
  const inbound = await tollgate.post('/v1/inbound_webhooks', { account_id: account.account_id });
  for (let number = 1; number <= 25; number++) await announceIssue(tollgate, inbound, issueNumbered(number));

  function follow(key) {
    const stream = { text: '', isOver: false };
    const headers = { 'x-api-key': key, 'last-event-id': '2' };
    const sink = new WritableStream({
      write(chunk) {
        stream.text += Buffer.from(chunk);
      },
      close() {
        stream.isOver = true;
      },
    });
    fetch(`${tollgate.url}/v1/trigger_events/stream`, { headers })
      .then(({ body }) => body.pipeTo(sink))
      .catch(() => {});
    return stream;
  }
  const other = follow((await tollgate.post('/v1/workspaces', { name: 'other' })).api_key.key);
  await expect.poll(() => other.text).toContain('open');
  const admin = await tollgate.post('/v1/api_keys', { name: 'listener', kind: 'admin' });
  const own = follow(admin.key);
  await expect
    .poll(() => Array.from(own.text.matchAll(/"number":(\d+)/g), ([, number]) => Number(number)))
    .toEqual(Array.from({ length: 23 }, (_, index) => index + 3));
  expect(other.text).not.toContain('number');

  await tollgate.delete(`/v1/api_keys/${admin.id}`);
  await announceIssue(tollgate, inbound, issueNumbered(26));
  await expect.poll(() => own.isOver).toBe(true);
  expect(own.text).not.toContain('"number":26');
});

test('an event is remembered for 30 days, and for as long as no poll has passed it', async () => {
  let isDown = false;
  const { tollgate, github, clock, inbound } = await startWatching({
    beforeRelay: (_request, response) => isDown && response.writeHead(503).end(),
  });
  const trigger = await newTrigger(tollgate, ISSUE_ADDED);
  const issue = await openIssue(github, { title: 'By webhook' });
  const announce = async () => (await announceIssue(tollgate, inbound, issue)).body.events;
  await announce();
  await trigger.until('completed');

  isDown = true;
  clock.advance(30 * DAY);
  await trigger.until();
  await expect.poll(async () => (await trigger.get()).error).not.toBeNull();
  expect(await announce()).toBe(0);

  isDown = false;
  clock.advance(HOUR);
  await expect.poll(async () => (await trigger.get()).error).toBeNull();
  expect(await trigger.firings()).toEqual([]);
  await expect.poll(announce).toBe(1);
});

test('a trigger that could never work is refused with the fix, and nothing is stored', async () => {
  const { tollgate } = await startWithGitHub();
  await newTrigger(tollgate, { ...HOURLY, name: 'taken' });
  const cases = [
    [{}, 'or give cron'],
    [{ ...ISSUE_ADDED, name: 'taken' }, 'already called "taken"'],
    [{ ...ISSUE_ADDED, ...HOURLY }, 'cron is for a schedule'],
    [{ trigger_slug: 'GITHUB_ISSUE_ADDED' }, 'Did you mean "GITHUB_ISSUE_ADDED_EVENT"'],
    [{ ...ISSUE_ADDED, trigger_config: { owner: 'mona' } }, 'repo is missing'],
    [{ ...ISSUE_ADDED, trigger_config: { ...REPO, interval: 0 } }, 'interval must be at least 0.1'],
    [{ ...ISSUE_ADDED, trigger_config: { ...REPO, repo: 'none' } }, 'GitHub answered 404'],
    [{ ...ISSUE_ADDED, prompt: 'Read {{titel}}' }, 'Did you mean "title"'],
    [{ ...ISSUE_ADDED, account: 'work' }, 'No GitHub account "work"'],
    [{ trigger_slug: 'GMAIL_NEW_GMAIL_MESSAGE' }, 'tollgate connect gmail'],
    [{ ...HOURLY, environment_id: 'none' }, 'no environment "none"'],
    [{ ...HOURLY, tool_call_cap: 5001 }, 'at most 5000'],
  ];
  for (const [definition, message] of cases) {
    const reply = await tollgate.call('POST', '/v1/triggers', {
      environment_id: 'echo',
      prompt: 'Go',
      ...definition,
    });
    expect(reply.body.error.message).toContain(message);
  }
  expect((await tollgate.get('/v1/triggers')).data).toHaveLength(1);
  expect((await tollgate.get('/api/v3/trigger_instances/active')).items).toEqual([]);
});

test("another workspace's triggers, instances and webhooks are 404 on every route", async () => {
  const { tollgate, account, inbound } = await startWatching();
  const trigger = await newTrigger(tollgate, ISSUE_ADDED);
  const url = 'https://receiver.example';
  const ids = {
    '/v1/triggers/': trigger.id,
    '/v1/webhooks/': (await tollgate.post('/v1/webhooks', { url, events: ['job.*'] })).id,
    '/v1/inbound_webhooks/': inbound.id,
    '/trigger_instances/': trigger.instance_id,
    '/webhook_subscriptions/': (await tollgate.post('/api/v3/webhook_subscriptions', { webhook_url: url }))
      .id,
  };
  const stranger = tollgate.as((await tollgate.post('/v1/workspaces', { name: 'other' })).api_key.key);
  const calls = [
    ['POST', '/v1/inbound_webhooks', { account_id: account.account_id }],
    [
      'POST',
      '/api/v3/trigger_instances/GITHUB_COMMIT_EVENT/upsert',
      { connected_account_id: account.account_id, trigger_config: REPO },
    ],
    ['GET', `/v1/trigger_events/stream?instance_id=${trigger.instance_id}`],
  ];
  for (const [path, methods] of Object.entries((await tollgate.get('/openapi.json')).paths)) {
    const [, id] = Object.entries(ids).find(([part]) => path.includes(part)) ?? [];
    for (const method of id && path.includes('{id}') ? Object.keys(methods) : []) {
      const body = method === 'patch' && path.includes('/manage/') ? { status: 'disable' } : undefined;
      calls.push([method.toUpperCase(), path.replace('{id}', id), body]);
    }
  }
  expect(calls.length).toBeGreaterThan(30);
  for (const call of calls) {
    expect((await stranger.call(...call)).body.error.message, call.join(' ')).toMatch(
      /There is no (trigger|trigger instance|webhook|inbound webhook|account) "/,
    );
  }
  for (const path of [
    '/v1/triggers',
    '/v1/webhooks',
    '/v1/inbound_webhooks',
    '/api/v3/trigger_instances/active',
    '/api/v3/webhook_subscriptions',
  ]) {
    const { data, items } = await stranger.get(path);
    expect(data ?? items).toEqual([]);
  }
  const owned = await tollgate.call('DELETE', `/api/v3/trigger_instances/manage/${trigger.instance_id}`);
  expect(owned.body.error.slug).toBe('in_use');
});
