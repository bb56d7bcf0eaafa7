import { createHmac } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { createEmulator } from 'emulate';
import { afterAll, beforeEach, expect, it } from 'vitest';
import { z } from 'zod';
import { useToolkit } from '../../../test/support/apps.ts';
import { startHost } from '../../../test/support/hosts.ts';
import linear from './index.ts';

const emulator = await createEmulator({
  service: 'linear',
  port: 0,
  seed: {
    linear: {
      users: [{ email: 'ada@example.com', name: 'Ada', admin: true }],
      teams: [
        { key: 'APP', name: 'Mobile app' },
        { key: 'OPS', name: 'Operations' },
      ],
      tokens: [{ token: 'token-of-the-test', user: 'ada@example.com', scopes: ['read', 'write', 'admin'] }],
    },
  },
});
let account = null;
let teamId = null;
let deliveries = null;

beforeEach(async () => {
  emulator.reset();
  account = useToolkit(linear, { baseUrl: emulator.url });
  teamId = (await account.see('GET_ISSUE_DEFAULTS', { team_id: 'APP' })).team.id;
  await createIssue('Old');

  // The emulator sends its own signed webhooks, before it answers.
  const { address, requests } = await startHost();
  const input = {
    url: `http://${address}`,
    secret: 'shh',
    allPublicTeams: true,
    resourceTypes: ['Issue', 'Comment'],
  };
  const query_or_mutation =
    'mutation($input: WebhookCreateInput!) { webhookCreate(input: $input) { success } }';
  await account.see('RUN_QUERY_OR_MUTATION', { query_or_mutation, variables: { input } });
  deliveries = () =>
    requests.map(({ headers, body }) => ({
      headers: new Headers(headers),
      body: Buffer.from(body),
      payload: JSON.parse(body),
    }));
});
afterAll(() => emulator.close());

const createIssue = (title, team_id = 'APP') => account.see('CREATE_LINEAR_ISSUE', { team_id, title });
const keys = (events) => events.map(({ key }) => key);

async function watch(slug, team_id = teamId, filter = {}) {
  const trigger = linear.triggers.find((each) => each.slug === `LINEAR_${slug}_TRIGGER`);
  const { start, poll, receive } = trigger.prepare({ team_id, ...filter });
  const state = { cursor: await start(account.app, Date.now()) };
  return {
    receive,
    async poll() {
      const { events, cursor } = await poll(
        account.app,
        JSON.parse(JSON.stringify(state.cursor)),
        Date.now(),
      );
      state.cursor = cursor;
      return z.array(z.looseObject({ data: z.fromJSONSchema(trigger.payloadSchema()) })).parse(events);
    },
  };
}

it("reports a team's new issue once, under one key by poll and by webhook", async () => {
  const { poll, receive } = await watch('ISSUE_CREATED');
  await createIssue('New');
  await createIssue('Elsewhere', 'OPS');
  await account.see('UPDATE_ISSUE', { issue_id: 'APP-1', title: 'Older' });

  const events = await poll();
  const received = deliveries().flatMap(receive);
  const data = { identifier: 'APP-2', title: 'New', teamId, assigneeId: null, labels: [] };
  for (const each of [events, received])
    expect(each).toMatchObject([{ data: { url: expect.stringContaining('APP-2'), data } }]);
  expect(keys(received)).toEqual(keys(events));
  expect(await poll()).toEqual([]);
});

it('loses none of several pages of new issues', async () => {
  const { poll } = await watch('ISSUE_CREATED');
  const titles = Array.from({ length: 30 }, (_, index) => `Issue ${index}`);
  for (const title of titles) await createIssue(title, teamId);
  expect((await poll()).map(({ data }) => data.data.title)).toEqual(titles);
});

it('reports each change of an issue, and does not take a new issue for one', async () => {
  const { poll, receive } = await watch('ISSUE_UPDATED');
  await createIssue('New');
  const events = [];
  for (const priority of [1, 2]) {
    // Linear's times are in milliseconds, and these must differ.
    await sleep(2);
    await account.see('UPDATE_ISSUE', { issue_id: 'APP-1', priority });
    events.push(...(await poll()));
  }
  expect(events.map(({ data }) => data.data.priority)).toEqual([1, 2]);
  expect(keys(deliveries().flatMap(receive))).toEqual(keys(events));
});

it("reports a new comment on a team's issue, for a team that is named by its key", async () => {
  await createIssue('Elsewhere', 'OPS');
  const comment = (issue_id, body) => account.see('CREATE_LINEAR_COMMENT', { issue_id, body });
  await comment('APP-1', 'Old');
  const { poll, receive } = await watch('COMMENT_EVENT', 'app');
  await comment('OPS-1', 'Elsewhere');
  await comment('APP-1', 'New');
  const events = await poll();
  expect(events).toMatchObject([{ data: { type: 'Comment', data: { body: 'New', user: { name: 'Ada' } } } }]);

  // Linear's payload names the issue's team, which the emulator's leaves out.
  const { payload } = deliveries().at(-1);
  const onIssueOf = (key) => ({
    payload: { ...payload, data: { ...payload.data, issue: { team: { id: 'id', key } } } },
  });
  expect(keys(receive(onIssueOf('APP')))).toEqual(keys(events));
  expect(receive(onIssueOf('OPS'))).toEqual([]);
});

it('leaves out the comments that its filter does not want', async () => {
  const filters = [{ starts_with: '/fix' }, { ignore_author: 'Ada@example.com' }, { ignore_author: 'Bob' }];
  const watches = await Promise.all(filters.map((filter) => watch('COMMENT_EVENT', teamId, filter)));
  for (const body of ['/fix it', 'Done, as /fix asked'])
    await account.see('CREATE_LINEAR_COMMENT', { issue_id: 'APP-1', body });
  const polled = await Promise.all(watches.map(({ poll }) => poll()));
  expect(polled.map((events) => events.length)).toEqual([1, 0, 2]);

  // Linear's payload has the issue and the author, which the emulator's leaves out.
  const more = { issue: { teamId }, user: { name: 'Ada', email: 'ada@example.com' } };
  const whole = deliveries().map(({ payload }) => ({
    payload: { ...payload, data: { ...payload.data, ...more } },
  }));
  expect(watches.map(({ receive }) => keys(whole.flatMap(receive)))).toEqual(polled.map(keys));
});

it('does not start for a team that is not there', async () => {
  await expect(watch('ISSUE_CREATED', crypto.randomUUID())).rejects.toThrow('Linear has no team');
});

it('takes only a fresh delivery that is signed with the secret', async () => {
  await createIssue('New');
  const [delivery] = deliveries();
  const sign = (secret) => (body) => createHmac('sha256', secret).update(body).digest();
  const sentAt = delivery.payload.webhookTimestamp;
  const check = (request, secret = 'shh', now = sentAt) =>
    linear.webhooks.isAuthentic(request, sign(secret), now);

  expect(check(delivery)).toBe(true);
  expect(check(delivery, 'other')).toBe(false);
  expect(check(delivery, 'shh', sentAt + 61_000)).toBe(false);
  expect(check({ ...delivery, body: Buffer.from(`${delivery.body} `) })).toBe(false);
  expect(check({ ...delivery, headers: new Headers() })).toBe(false);
  const body = Buffer.from('not JSON');
  expect(
    check({ body, headers: new Headers({ 'linear-signature': sign('shh')(body).toString('hex') }) }),
  ).toBe(false);
});
