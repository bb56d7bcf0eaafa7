import { describe, expect, it } from 'vitest';
import { useToolkit } from '../../../test/support/apps.ts';
import { startHost } from '../../../test/support/hosts.ts';
import { startSlack } from '../../../test/support/slack-workspace.ts';
import slack from './index.ts';

const UPLOAD = 'UPLOAD_OR_CREATE_A_FILE_IN_SLACK';

/** The toolkit, against a server that gives each request the reply that `answer` returns. */
async function scripted(answer) {
  const host = await startHost(undefined, ({ url, body }, response) =>
    response.end(JSON.stringify(answer(url.slice(1), Object.fromEntries(new URLSearchParams(body))))),
  );
  return { ...useToolkit(slack, { baseUrl: `http://${host.address}` }), requests: host.requests };
}

describe('channels and people by name', () => {
  it('acts as the owner of the token', async () => {
    const { app, as } = await startSlack();
    expect(await slack.identify(app)).toEqual({ name: 'mona (Acme)' });
    expect(await slack.identify(as('zoe').app)).toEqual({ name: 'zoe (Acme)' });
  });

  it('takes a channel in every form that people write, and lists the channels once', async () => {
    const { see, argsOf } = await startSlack();
    const sent = await Promise.all(
      ['launch', '#launch', ' #Launch '].map((channel) => see('SEND_MESSAGE', { channel, text: 'Go' })),
    );
    const { channel: id } = sent[0];
    for (const channel of ['LAUNCH', id, `<#${id}|launch>`, `https://acme.slack.com/archives/${id}`]) {
      sent.push(await see('SEND_MESSAGE', { channel, text: 'Go' }));
    }
    expect(sent.map(({ channel }) => channel)).toEqual(Array(7).fill(id));
    expect(argsOf('conversations.list')).toHaveLength(1);
  });

  it('writes to a person by name, email, handle or mention, and reads the same conversation', async () => {
    const { see, as } = await startSlack();
    const { user_id } = await as('zoe').see('TEST_AUTH');
    const forms = ['@zoe', '@zoë müller'.normalize('NFD'), 'zoe@example.com', user_id, `<@${user_id}>`];
    for (const channel of forms) await see('SEND_MESSAGE', { channel, text: 'Hi' });
    expect((await as('zoe').see('FETCH_CONVERSATION_HISTORY', { channel: '@mona' })).messages).toHaveLength(
      5,
    );
  });

  it('says where a write will go under each of its names, and opens no direct message to find out', async () => {
    const { app, tool, see, as, argsOf, standIns } = await startSlack();
    const reach = (action, args) => tool(action).prepare(args).reach(app);
    const zoe = [(await as('zoe').see('TEST_AUTH')).user_id, '@zoe', 'zoe@example.com'];
    const { id } = (await see('RETRIEVE_CONVERSATION_INFORMATION', { channel: 'launch' })).channel;
    const launch = [id, '#launch'];
    expect(await reach(UPLOAD, { channels: `${id}, @zoe`, content: 'Hi' })).toEqual({
      channels: [launch, zoe],
    });
    expect(await reach('SEND_MESSAGE', { channel: '@zoe', text: 'Hi' })).toEqual({ channels: [zoe] });
    expect(argsOf('conversations.open')).toEqual([]);

    const { channel, ts } = await see('SEND_MESSAGE', { channel: '@zoe', text: 'Go' });
    expect(await reach('UPDATES_A_SLACK_MESSAGE', { channel, ts, text: 'Stop' })).toEqual({
      channels: [[channel, ...zoe]],
    });
    expect(await reach('RENAME_CONVERSATION', { channel: 'launch', name: 'moon' })).toEqual({
      channels: [launch, '#moon'],
    });
    expect(await reach('INVITE_USERS_TO_A_SLACK_CHANNEL', { channel: 'launch', users: 'zoe,sam.a' })).toEqual(
      { channels: [launch], emails: ['zoe@example.com', 'sam.a@example.com'] },
    );

    standIns['conversations.info'] = standIns['users.info'] = () => ({ ok: false, error: 'missing_scope' });
    expect(await reach('INVITE_USERS_TO_A_SLACK_CHANNEL', { channel: id, users: zoe[0] })).toEqual({
      channels: [[id]],
      emails: [],
      unknown: expect.any(String),
    });
  });

  it('sends nothing when a name is unknown, partial or shared, and says what to give', async () => {
    const { see, calls } = await startSlack();
    const send = (channel) => see('SEND_MESSAGE', { channel, text: 'Hi' });
    await expect(send('#lanch')).rejects.toThrow('sees no channel "lanch". Did you mean "launch"?');
    await expect(send('zoe')).rejects.toThrow('For a person, write @name');
    await expect(send('@Sam Lee')).rejects.toThrow(
      /2 people are called "Sam Lee": .*sam\.a \(U\w+\), .*sam\.b \(U/,
    );
    await expect(send('@Müller')).rejects.toThrow('Similar: Zoë Müller / zoe (U');
    await expect(send('nobody@example.com')).rejects.toThrow('Nobody in this Slack workspace has the email');
    await expect(see('FETCH_CONVERSATION_HISTORY', { channel: '@zoe' })).rejects.toThrow(
      'no direct message with @zoe yet',
    );
    expect(calls.filter(({ method }) => /postMessage|open/.test(method))).toEqual([]);
  });

  it("follows new and renamed channels, and keeps each account's names apart", async () => {
    const { see, as } = await startSlack();
    const idOf = async (channel, tool = see) =>
      (await tool('RETRIEVE_CONVERSATION_INFORMATION', { channel })).channel.id;
    const old = await idOf('launch');
    await see('RENAME_CONVERSATION', { channel: 'launch', name: 'launch-2025' });
    const { channel } = await see('CREATE_CHANNEL', { name: 'launch', is_private: true });
    expect([await idOf('launch'), await idOf('launch-2025')]).toEqual([channel.id, old]);
    await expect(idOf('launch', as('zoe').see)).rejects.toThrow('sees no channel "launch"');
  });

  it('looks through every page, and through public channels alone if the token can see no others', async () => {
    const { see, requests } = await scripted((method, { types, cursor }) => {
      if (method !== 'conversations.list') return { ok: true };
      if (types !== 'public_channel') return { ok: false, error: 'missing_scope', needed: 'groups:read' };
      if (cursor) return { ok: true, channels: [{ id: 'CDIGITLESS', name: 'deployments' }] };
      return { ok: true, channels: [], response_metadata: { next_cursor: 'next' } };
    });
    for (const channel of ['#DEPLOYMENTS', 'CDIGITLESS']) {
      await see('ARCHIVE_CONVERSATION', { channel });
      expect(requests.at(-1).body).toBe('channel=CDIGITLESS');
    }
  });

  it('finds by name before topic, and people by part of a name', async () => {
    const { see } = await startSlack();
    await see('CREATE_CHANNEL', { name: 'rocket-fuel' });
    const names = async (args) => (await see('FIND_CHANNELS', args)).channels.map(({ name }) => name);
    expect(await names({ query: '#Rocket' })).toEqual(['rocket-fuel', 'launch']);
    expect(await names({ query: 'rocket fuel' })).toEqual(['rocket-fuel']);
    expect(await names({ query: 'rocket', exact_match: true })).toEqual([]);
    expect(await see('FIND_USERS', { search_query: 'lee', limit: 1 })).toMatchObject({
      total: 2,
      members: [{ name: 'sam.a' }],
    });
  });
});

describe('messages', () => {
  it('sends Markdown and any other text unchanged, and replies to a link', async () => {
    const { see, run } = await startSlack();
    const markdown_text = '**Größe** & a=b + 🚀\n- [x] 100%';
    const { channel, ts } = await see('SEND_MESSAGE', { channel: 'launch', markdown_text });
    const link = `https://acme.slack.com/archives/${channel}/p${ts.replace('.', '')}`;
    const reply = await see('SEND_MESSAGE', {
      channel: link,
      thread_ts: link,
      text: 'Yes',
      blocks: encodeURIComponent('[{"type":"divider"}]'),
    });
    const replyLink = `https://acme.slack.com/archives/${channel}/p${reply.ts.replace('.', '')}?thread_ts=${ts}`;
    expect(
      (await run('FETCH_MESSAGE_THREAD_FROM_A_CONVERSATION', { channel, ts: replyLink })).full.messages,
    ).toMatchObject([
      { text: markdown_text, blocks: [{ type: 'markdown', text: markdown_text }] },
      { text: 'Yes', blocks: [{ type: 'divider' }], thread_ts: ts },
    ]);
  });

  it('pages through history with the cursor that the agent sees', async () => {
    const { see } = await startSlack();
    for (const text of ['1', '2', '3']) await see('SEND_MESSAGE', { channel: 'launch', text });
    const first = await see('FETCH_CONVERSATION_HISTORY', { channel: 'launch', limit: 2 });
    const last = await see('FETCH_CONVERSATION_HISTORY', { channel: 'launch', cursor: first.next_cursor });
    expect([...first.messages, ...last.messages].map(({ text }) => text)).toEqual(['3', '2', '1']);
    expect(last).not.toHaveProperty('next_cursor');
  });

  it('shows an agent the words of an alert, and a program all of it', async () => {
    const blocks = [
      { type: 'rich_text', elements: [{ type: 'text', text: 'Alert' }] },
      { type: 'section', block_id: 'a', fields: [{ type: 'mrkdwn', text: 'CPU 99%' }] },
    ];
    const message = {
      ts: '1767225600.000100',
      text: 'Alert',
      blocks,
      attachments: [{ color: 'red', text: 'db-1' }],
      client_msg_id: 'x',
    };
    const { run } = await scripted(() => ({ ok: true, messages: [message] }));
    const { full, seen } = await run('FETCH_CONVERSATION_HISTORY', { channel: 'C0123456789' });
    expect(full.messages).toEqual([message]);
    expect(seen.messages).toEqual([
      {
        ts: message.ts,
        time: '2026-01-01T00:00:00.000Z',
        text: 'Alert',
        blocks: ['CPU 99%'],
        attachments: [{ text: 'db-1' }],
      },
    ]);
  });

  it.each([
    ['2026-01-01', '1767225600'],
    ['2026-01-01T09:00+09:00', '1767225600'],
    ['2025-12-31T19:00:00-05:00', '1767225600'],
    ['1767225600.000100', '1767225600.000100'],
    [1767225600, '1767225600'],
  ])('sends the time %s as %s', async (oldest, sent) => {
    const { see, requests } = await scripted(() => ({ ok: true, messages: [] }));
    await see('FETCH_CONVERSATION_HISTORY', { channel: 'C0123456789', oldest });
    expect(new URLSearchParams(requests[0].body).get('oldest')).toBe(sent);
  });

  it('reads pages of a search until it has enough', async () => {
    const { run, requests } = await scripted((_method, { page, count }) => {
      const matches = Array.from({ length: Number(count) }, (_, index) => ({ text: `${page}.${index}` }));
      return { ok: true, messages: { total: 900, matches, paging: { pages: 9 } } };
    });
    const { matches } = (await run('SEARCH_MESSAGES', { query: 'a', count: 250, auto_paginate: true })).full
      .messages;
    expect([matches.length, matches.at(-1).text, requests.length]).toEqual([250, '3.49', 3]);
  });

  it.each([
    ['SEND_MESSAGE', {}, 'has nothing to send'],
    ['SEND_MESSAGE', { blocks: '[{' }, 'blocks is not valid JSON'],
    ['SEND_MESSAGE', { text: 'a', thread_ts: 1767225600.0001 }, 'thread_ts must be text'],
    ['SCHEDULE_MESSAGE', { text: 'a', post_at: '2026-01-01T09:00:00' }, 'a time with its zone'],
    ['SCHEDULE_MESSAGE', { text: 'a', post_at: 1767225600000 }, 'must be Unix seconds'],
    ['ADD_REACTION_TO_AN_ITEM', { timestamp: '1767225600.000100', name: '👍' }, 'such as "thumbsup"'],
  ])('refuses %s with %j before sending', (action, args, message) => {
    const tool = slack.tools.find(({ slug }) => slug === `SLACK_${action}`);
    expect(() => tool.prepare({ channel: 'launch', ...args })).toThrow(message);
  });
});

describe('files', () => {
  it('gives back the bytes and the text that were uploaded', async () => {
    const { see, run, argsOf } = await startSlack();
    const content = Buffer.from(Array.from({ length: 20_000 }, (_, index) => index % 256)).toString('base64');
    const image = await see(UPLOAD, {
      channels: ['launch', '@zoe'],
      file: { name: 'a.png', content, encoding: 'base64' },
    });
    const { full, seen } = await run('DOWNLOAD_SLACK_FILE', { file: image.file.id });
    expect(full).toMatchObject({
      encoding: 'base64',
      content,
      file: { ims: [expect.any(String)], channels: [expect.any(String)] },
    });
    expect(seen).toEqual({
      file: image.file,
      encoding: 'base64',
      note: expect.stringContaining('from code'),
    });

    const note = await see(UPLOAD, { content: '{"ok":false,"größe":"🚀"}', token: 'xoxp-another' });
    expect(await see('DOWNLOAD_SLACK_FILE', { file: note.file.id })).toMatchObject({
      encoding: 'text',
      content: '{"ok":false,"größe":"🚀"}',
    });
    expect(argsOf('files.getUploadURLExternal')[1]).toEqual({ filename: 'snippet.txt', length: '29' });
  });

  it("takes the token to Slack's file host and to no other", async () => {
    const files = {
      F1: { id: 'F1', url_private_download: 'https://files.slack.com/files-pri/T1-F1/download/a.txt' },
      F2: { id: 'F2', is_external: true, url_private: 'https://docs.example.com/a' },
      F3: { id: 'F3', url_private: 'https://docs.example.com/a' },
    };
    const api = await startHost('slack.com', ({ body }, response) =>
      response.end(JSON.stringify({ ok: true, file: files[body.slice(-2)] })),
    );
    const [store, other] = await Promise.all([startHost('files.slack.com'), startHost('docs.example.com')]);
    const { see } = useToolkit(slack, { hosts: [api, store, other] });
    expect(await see('DOWNLOAD_SLACK_FILE', { file: 'F1' })).toMatchObject({ content: 'ok' });
    expect(store.requests[0].headers.authorization).toBe('Bearer token-of-the-test');
    await expect(see('DOWNLOAD_SLACK_FILE', { file: 'F2' })).rejects.toThrow(
      'It is a link to https://docs.example.com/a',
    );
    await expect(see('DOWNLOAD_SLACK_FILE', { file: 'F3' })).rejects.toThrow("not one of Slack's");
    expect(other.requests).toEqual([]);
  });
});

describe('failures', () => {
  it.each([
    [{ error: 'token_revoked' }, '401: token_revoked. Connect the account again'],
    [{ error: 'ratelimited' }, '429: ratelimited.'],
    [{ error: 'missing_scope', needed: 'dnd:write' }, '403: missing_scope. Add the scope dnd:write'],
    [{ error: 'not_in_channel' }, 'SLACK_JOIN_AN_EXISTING_CONVERSATION'],
    [
      { error: 'invalid_blocks', response_metadata: { messages: ['[ERROR] no type'] } },
      '400: invalid_blocks. [ERROR] no type',
    ],
    [{ ok: undefined }, 'check that it ends in /api'],
  ])('treats %j as a failure', async (reply, message) => {
    const { see } = await scripted(() => ({ ok: false, ...reply }));
    await expect(see('END_SNOOZE')).rejects.toThrow(message);
  });
});

it('shows agents the names of custom emoji, without their addresses', async () => {
  const { see } = await scripted(() => ({ ok: true, emoji: { rocket: 'https://example.com/rocket.png' } }));
  expect(await see('LIST_CUSTOM_EMOJIS')).toEqual({ emoji: ['rocket'] });
});
