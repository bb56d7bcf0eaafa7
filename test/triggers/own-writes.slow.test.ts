// Runs on PostgreSQL too.
import { createHmac } from 'node:crypto';
import { createEmulator } from 'emulate';
import { describe, expect, onTestFinished, test } from 'vitest';
import { HOUR, MINUTE, SECOND, systemClock } from '../../src/base/clock.ts';
import gmail from '../../src/toolkits/gmail/index.ts';
import calendar from '../../src/toolkits/googlecalendar/index.ts';
import linear from '../../src/toolkits/linear/index.ts';
import { useToolkit } from '../support/apps.ts';
import { sqliteTest } from '../support/database.ts';
import { startRepository } from '../support/github-repository.ts';
import { deliver, ME, startGoogleEmulator } from '../support/google.ts';
import { GITHUB_TOKEN, REPO, startGitHub, startHost } from '../support/hosts.ts';
import { startNotion } from '../support/notion-workspace.ts';
import { startTollgate } from '../support/server.ts';
import { startSlack } from '../support/slack-workspace.ts';
import { askGitHub, openIssue, startReceiver } from '../support/triggers.ts';

/** A server with one account. What is "by hand" in these tests goes to the app with the same token, past the server. */
async function startWatching(slug, { baseUrl, hosts = [], token = 'token-of-the-test', time = Date.now }) {
  let ahead = 0;
  const receiver = await startReceiver();
  const options = {
    clock: { ...systemClock, now: () => time() + ahead },
    hosts: [receiver, ...hosts],
    config: { toolkits: { [slug]: { base_url: baseUrl } } },
  };
  const tollgate = await startTollgate(options);
  const { account_id } = await tollgate.post(`/v1/integrations/composio/${slug}/connect`, { token });
  await tollgate.post('/api/v3/webhook_subscriptions', { webhook_url: receiver.url });
  const { user_id } = await tollgate.get(`/api/v3/connected_accounts/${account_id}`);
  const watching = {
    tollgate,
    account_id,
    another: () => startTollgate({ ...options, dataDir: tollgate.dataDir }),
    /** Gives a function that lists the trigger's events so far. */
    async watch(type, config = {}) {
      const { trigger_id } = await tollgate.post(
        `/api/v3/trigger_instances/${slug.toUpperCase()}_${type}/upsert`,
        {
          connected_account_id: account_id,
          trigger_config: { interval: 0.1, ...config },
        },
      );
      return () =>
        receiver.accepted
          .map(({ event }) => event)
          .filter(({ metadata }) => metadata.trigger_id === trigger_id)
          .sort((a, b) => a.id.localeCompare(b.id))
          .map(({ data }) => data);
    },
    attempt: (action, args) =>
      watching.tollgate.post(`/api/v3/tools/execute/${slug.toUpperCase()}_${action}`, {
        user_id,
        arguments: args,
      }),
    async run(action, args) {
      const { data, error } = await watching.attempt(action, args);
      expect(error).toBeNull();
      return data;
    },
    poll(afterMs = 6 * SECOND) {
      ahead += afterMs;
    },
  };
  return watching;
}

/** Tollgate's writes come first in each test, so any that fired would be listed before the last one by hand. */
const expectOnly = (events, expected) => expect.poll(events).toMatchObject(expected);

describe('on GitHub', () => {
  async function startCommenting(beforeRelay) {
    const github = await startGitHub(async (request, response) => {
      // The emulator lists comments only by issue.
      request.url = request.url.replace(/issues\/comments\?.*/, 'issues/1/comments');
      await beforeRelay?.(request, response);
    });
    const watching = await startWatching('github', { hosts: [github], token: GITHUB_TOKEN });
    const { number } = await openIssue(github, { title: 'The cart is empty' });
    return Object.assign(watching, {
      github,
      comments: await watching.watch('ISSUE_COMMENT_CREATED_TRIGGER', REPO),
      comment: (body) => watching.attempt('CREATE_AN_ISSUE_COMMENT', { ...REPO, issue_number: number, body }),
      commentByHand: (body) => askGitHub(github, 'POST', `/issues/${number}/comments`, { body }),
    });
  }

  sqliteTest(
    "Tollgate's writes fire nothing unless asked, and the same words by the same person do",
    async () => {
      const { tollgate, github, account_id, watch, run, poll, comments, comment, commentByHand } =
        await startCommenting();
      const all = await watch('ISSUE_COMMENT_CREATED_TRIGGER', { ...REPO, include_own_writes: true });
      const [issues, pulls, commits] = await Promise.all(
        ['ISSUE_ADDED_EVENT', 'PULL_REQUEST_EVENT', 'COMMIT_EVENT'].map((type) => watch(type, REPO)),
      );
      await comment('Done');
      await tollgate.post('/api/v3/tools/execute/proxy', {
        connected_account_id: account_id,
        method: 'POST',
        endpoint: '/repos/mona/shop/issues/1/comments',
        body: { body: 'Proxied' },
      });
      await run('CREATE_AN_ISSUE', { ...REPO, title: 'Own' });
      const upserts = [{ path: 'a.txt', content: 'a' }];
      await run('COMMIT_MULTIPLE_FILES', { ...REPO, branch: 'fix', message: 'Own', upserts });
      const pull = await run('CREATE_A_PULL_REQUEST', { ...REPO, title: 'Own', head: 'fix', base: 'main' });
      await run('MERGE_A_PULL_REQUEST', { ...REPO, pull_number: pull.number });

      const { id } = await commentByHand('Done');
      const { number } = await openIssue(github, { title: 'By hand' });
      await run('UPDATE_AN_ISSUE', { ...REPO, issue_number: number, body: 'Seen before the poll' });
      await askGitHub(github, 'PUT', '/contents/b.txt', {
        message: 'By hand',
        content: 'Yg==',
        branch: 'fix',
      });
      await askGitHub(github, 'POST', '/pulls', { title: 'By hand', head: 'fix', base: 'main' });
      poll();
      await expectOnly(
        () =>
          all()
            .map(({ body }) => body)
            .sort(),
        ['Done', 'Done', 'Proxied'],
      );
      await expectOnly(comments, [{ comment_id: id }]);
      await expectOnly(issues, [{ title: 'By hand' }]);
      await expectOnly(commits, [{ message: 'By hand' }]);
      await expectOnly(pulls, [{ action: 'opened', title: 'By hand' }]);
    },
  );

  test("a webhook that reaches another replica before the write's reply waits for that reply", async () => {
    let intercept = () => {};
    const watching = await startCommenting((...args) => intercept(...args));
    const { account_id, comments, comment, commentByHand } = watching;
    const inbound = await watching.tollgate.post('/v1/inbound_webhooks', { account_id });
    const replica = await watching.another();
    function announce(made) {
      const body = JSON.stringify({
        action: 'created',
        comment: made,
        repository: { full_name: 'mona/shop' },
      });
      return replica.as().post(new URL(inbound.url).pathname, body, {
        'x-github-event': 'issue_comment',
        'x-hub-signature-256': `sha256=${createHmac('sha256', inbound.secret).update(body).digest('hex')}`,
      });
    }
    intercept = async ({ method }, response) => {
      if (method !== 'POST') return;
      intercept = () => {};
      const own = await commentByHand('Own');
      await announce(own);
      await announce(await commentByHand('Meanwhile'));
      response.writeHead(201).end(JSON.stringify(own));
    };
    expect(await comment('Own')).toMatchObject({ successful: true });
    await expectOnly(comments, [{ body: 'Meanwhile' }]);
  });

  test('a write is known after a restart, by its text if its reply was lost', async () => {
    let intercept = () => {};
    const watching = await startCommenting((...args) => intercept(...args));
    const { comments, comment, commentByHand, poll } = watching;
    await comment('Answered');
    intercept = async (_request, response) => {
      intercept = () => {};
      await commentByHand('Never\r\nanswered');
      response.destroy();
    };
    expect(await comment('Never\nanswered\n')).toMatchObject({ successful: false });
    await watching.tollgate.close();
    await commentByHand('By hand');
    poll();
    await watching.another();
    await expectOnly(comments, [{ body: 'By hand' }]);
  });

  test("a write whose reply was lost accounts for one comment, for every trigger, and a person's next one fires", async () => {
    let intercept = () => {};
    const { watch, comments, comment, commentByHand, poll } = await startCommenting((...args) =>
      intercept(...args),
    );
    const onFirstIssue = await watch('ISSUE_COMMENT_CREATED_TRIGGER', { ...REPO, issue_number: 1 });
    intercept = async (_request, response) => {
      intercept = () => {};
      await commentByHand('Done');
      response.destroy();
    };
    expect(await comment('Done')).toMatchObject({ successful: false });
    const first = await commentByHand('Between');
    poll();
    for (const events of [comments, onFirstIssue]) await expectOnly(events, [{ comment_id: first.id }]);
    const second = await commentByHand('Done');
    poll();
    for (const events of [comments, onFirstIssue]) await expectOnly(events, [{}, { comment_id: second.id }]);
  });

  sqliteTest(
    "a person's comment fires an hour after a write of the same words that never took effect",
    async () => {
      let isDown = false;
      const { comments, comment, commentByHand, poll } = await startCommenting(
        (_request, response) => isDown && response.destroy(),
      );
      isDown = true;
      expect(await comment('Done')).toMatchObject({ successful: false });
      isDown = false;
      poll(HOUR);
      await commentByHand('Between');
      poll();
      await expectOnly(comments, [{ body: 'Between' }]);
      await commentByHand('Done');
      poll();
      await expectOnly(comments, [{}, { body: 'Done' }]);
    },
  );

  sqliteTest(
    "the commits that GitHub makes for an update, a sync or a rebase fire nothing, and people's beside them do",
    async () => {
      const { address, push, branches } = await startRepository();
      const { watch, run, poll } = await startWatching('github', { baseUrl: `http://${address}` });
      const [commits, pulls] = [await watch('COMMIT_EVENT', REPO), await watch('PULL_REQUEST_EVENT', REPO)];
      const messages = () => commits().map(({ message }) => message);

      push('main', 'On the base');
      await run('UPDATE_A_PULL_REQUEST_BRANCH', { ...REPO, pull_number: 1 });
      poll();
      await expect.poll(messages).toEqual(['On the base']);

      await run('SYNC_FORK_BRANCH_WITH_UPSTREAM_REPOSITORY', { ...REPO, branch: 'main' });
      // A person picks one of the pull request's commits, so the rebase leaves that one out.
      push('main', 'One');
      await run('MERGE_A_PULL_REQUEST', { ...REPO, pull_number: 1, merge_method: 'rebase' });
      poll();
      await expect.poll(messages).toEqual(['On the base', 'Upstream', 'One']);

      push('fix', 'By hand');
      poll();
      await expectOnly(pulls, [{ action: 'synchronize', head_sha: branches.fix }]);
    },
  );
});

sqliteTest(
  "Linear's webhooks and polls leave out Tollgate's writes, but not a person's change that one of them hid",
  async () => {
    const tokens = [
      { token: 'token-of-the-test', user: 'ada@example.com', scopes: ['read', 'write', 'admin'] },
    ];
    const seed = {
      linear: {
        users: [{ email: 'ada@example.com', name: 'Ada', admin: true }],
        teams: [{ key: 'APP', name: 'App' }],
        tokens,
      },
    };
    const emulator = await createEmulator({ service: 'linear', port: 0, seed });
    onTestFinished(() => emulator.close());
    const byHand = useToolkit(linear, { baseUrl: emulator.url }).see;
    const { tollgate, account_id, watch, run, poll } = await startWatching('linear', {
      baseUrl: emulator.url,
    });
    const team_id = (await byHand('GET_ISSUE_DEFAULTS', { team_id: 'APP' })).team.id;
    // The interval is long, so that no poll falls between the updates below.
    const [created, updated, comments] = await Promise.all(
      ['ISSUE_CREATED_TRIGGER', 'ISSUE_UPDATED_TRIGGER', 'COMMENT_EVENT_TRIGGER'].map((type) =>
        watch(type, { team_id, interval: 0.5 }),
      ),
    );
    const open = async (as, title) => (await as('CREATE_LINEAR_ISSUE', { team_id, title })).issue.identifier;

    const [own, shared] = [await open(run, 'Own'), await open(byHand, 'Shared')];
    await run('UPDATE_ISSUE', { issue_id: own, priority: 1 });
    await byHand('UPDATE_ISSUE', { issue_id: shared, priority: 1 });
    for (const priority of [2, 3]) await run('UPDATE_ISSUE', { issue_id: shared, priority });
    poll(30 * SECOND);
    await expectOnly(created, [{ data: { title: 'Shared' } }]);
    await expectOnly(updated, [{ data: { title: 'Shared', priority: 3 } }]);

    // The emulator sends its webhooks before it answers.
    const { url, secret } = await tollgate.post('/v1/inbound_webhooks', { account_id });
    const input = { url, secret, allPublicTeams: true, resourceTypes: ['Issue', 'Comment'] };
    const mutate = (as, mutation, variables) =>
      as('RUN_QUERY_OR_MUTATION', { query_or_mutation: mutation, variables });
    await mutate(
      byHand,
      'mutation($input: WebhookCreateInput!) { webhookCreate(input: $input) { success } }',
      {
        input,
      },
    );
    await run('UPDATE_ISSUE', { issue_id: shared, priority: 4 });
    await run('CREATE_LINEAR_COMMENT', { issue_id: own, body: 'Own' });
    await mutate(
      run,
      `mutation { commentCreate(input: { issueId: "${own}", body: "No \\"id\\"" }) { success } }`,
    );
    await byHand('UPDATE_ISSUE', { issue_id: own, title: 'By hand' });
    await byHand('CREATE_LINEAR_COMMENT', { issue_id: own, body: 'By hand' });
    poll(30 * SECOND);
    await expectOnly(comments, [{ data: { body: 'By hand' } }]);
    await expectOnly(() => updated().slice(0, 2), [{}, { data: { title: 'By hand' } }]);
  },
);

sqliteTest("Slack's triggers leave out Tollgate's messages, reactions and channels", async () => {
  const { see: byHand, baseUrl } = await startSlack();
  const { watch, run, poll } = await startWatching('slack', { baseUrl, token: 'xoxp-token-of-mona' });
  const { channel, ts } = await byHand('SEND_MESSAGE', { channel: 'launch', text: 'Old' });
  const messages = await watch('RECEIVE_MESSAGE', { channel_id: channel });
  const reactions = await watch('REACTION_ADDED', { channel_id: channel });
  const channels = await watch('CHANNEL_CREATED');
  for (const [as, name] of [
    [run, 'eyes'],
    [byHand, 'tada'],
  ]) {
    await as('SEND_MESSAGE', { channel, text: name });
    await as('ADD_REACTION_TO_AN_ITEM', { channel, timestamp: ts, name });
    await as('CREATE_CHANNEL', { name });
  }
  poll();
  await expectOnly(messages, [{ text: 'tada' }]);
  await expectOnly(reactions, [{ reaction: 'tada' }]);
  await expectOnly(channels, [{ name: 'tada' }]);
});

sqliteTest(
  "Gmail's triggers leave out what Tollgate sent, also where it arrives under another id",
  async () => {
    const emulator = await startGoogleEmulator();
    onTestFinished(() => emulator.close());
    const { app, see: byHand } = useToolkit(gmail, { baseUrl: emulator.url });
    const copy = { id: 'none yet' };
    // The emulator has no profile, and keeps no header that it does not know.
    const host = await startHost(null, async ({ method, url, body }, response) => {
      const path = url.replace(/profile$/, 'history?startHistoryId=0');
      const { body: reply } = await app({ method, path, body: body ? JSON.parse(body) : undefined });
      if (reply.id === copy.id) reply.payload.headers.push(copy.header);
      response.end(JSON.stringify({ emailAddress: ME, ...reply }));
    });
    const { watch, run, poll } = await startWatching('gmail', { baseUrl: `http://${host.address}` });
    const [inbox, sent] = [await watch('NEW_GMAIL_MESSAGE'), await watch('EMAIL_SENT_TRIGGER')];

    await run('SEND_EMAIL', { to: 'ana@example.com', subject: 'Own' });
    const { raw } = JSON.parse(host.requests.findLast(({ method }) => method === 'POST').body);
    const [, name, value] = /^(X-Sent-ID): (.+)/im.exec(Buffer.from(raw, 'base64url').toString());
    Object.assign(copy, { id: (await deliver(app, { Subject: 'Own' })).id, header: { name, value } });
    const draft = (subject) => run('CREATE_EMAIL_DRAFT', { to: 'ana@example.com', subject });
    await run('SEND_DRAFT', { draft_id: (await draft('Own draft')).id });
    await byHand('SEND_DRAFT', { draft_id: (await draft('Sent by hand')).id });
    const { id } = await deliver(app, { Subject: 'From Ana' });
    await run('ADD_LABEL_TO_EMAIL', { message_id: id, add_label_ids: ['STARRED'] });
    poll();
    await expectOnly(inbox, [{ subject: 'From Ana' }]);
    await expectOnly(sent, [{ subject: 'Sent by hand' }]);
  },
);

test("Calendar's triggers leave out the events that Tollgate made, changed or deleted", async () => {
  const old = { created: '2020-01-01T00:00:00Z', updated: '2020-01-02T00:00:00Z' };
  const events = new Map(['a', 'b', 'c', 'd'].map((id) => [id, { id, ...old }]));
  const changed = new Map();
  const host = await startHost(null, ({ method, url, body }, response) => {
    const id = /events\/(\w+)/.exec(url)?.[1] ?? (method === 'POST' && `new${events.size}`);
    const now = new Date().toISOString();
    if (method !== 'GET') {
      const change = method === 'DELETE' ? { status: 'cancelled' } : JSON.parse(body);
      events.set(id, { id, created: now, ...events.get(id), ...change, updated: now });
      changed.set(id, events.get(id));
    }
    const list = { id: ME, timeZone: 'UTC', nextSyncToken: 'next', items: [...changed.values()] };
    response.end(method === 'DELETE' ? '' : JSON.stringify(id ? events.get(id) : list));
  });
  const baseUrl = `http://${host.address}`;
  const { watch, run, poll } = await startWatching('googlecalendar', { baseUrl });
  const changes = await watch('GOOGLE_CALENDAR_EVENT_SYNC_TRIGGER');
  for (const [as, toChange, toDelete] of [
    [run, 'a', 'b'],
    [useToolkit(calendar, { baseUrl }).see, 'c', 'd'],
  ]) {
    await as('CREATE_EVENT', { start_datetime: '2031-03-23T09:00' });
    await as('PATCH_EVENT', { event_id: toChange, summary: 'Moved' });
    await as('DELETE_EVENT', { event_id: toDelete });
  }
  poll();
  await expectOnly(
    () =>
      changes()
        .map(({ event_id }) => event_id)
        .sort(),
    ['c', 'd', 'new5'],
  );
});

sqliteTest("Notion's triggers leave out Tollgate's pages, edits and comments", async () => {
  const { see: byHand, baseUrl, state, home } = await startNotion();
  const pages = [];
  for (const title of ['Own', 'By hand'])
    pages.push((await byHand('CREATE_NOTION_PAGE', { parent_id: home, title })).id);
  state.now += 5 * MINUTE;
  const { watch, run } = await startWatching('notion', { baseUrl, time: () => state.now });
  const edits = await watch('ALL_PAGE_EVENTS_TRIGGER');
  const comments = await watch('COMMENTS_ADDED_TRIGGER', { block_id: home });
  const subpages = await watch('PAGE_ADDED_TRIGGER', { parent_page_id: home });
  state.now += 2 * MINUTE;
  const made = [];
  for (const [as, page_id] of [
    [run, pages[0]],
    [byHand, pages[1]],
  ]) {
    await as('REPLACE_PAGE_CONTENT', { page_id, markdown: 'New words' });
    await as('CREATE_COMMENT', { parent_page_id: home, comment: { content: page_id } });
    made.push((await as('CREATE_NOTION_PAGE', { parent_id: home, title: 'New' })).id);
  }
  state.now += 2 * MINUTE;
  await expectOnly(() => edits().map(({ page }) => page.id), [pages[1], made[1]]);
  await expectOnly(subpages, [{ block: { id: made[1] } }]);
  await expectOnly(comments, [{ comment: { rich_text: [{ text: { content: pages[1] } }] } }]);
});
