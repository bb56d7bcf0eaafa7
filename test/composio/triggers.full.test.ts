import { createRequire } from 'node:module';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { HOUR } from '../../src/base/clock.ts';
import { GITHUB_TOKEN, REPO, startGitHub } from '../support/hosts.ts';
import { connectByOAuth, startWithScriptedProvider } from '../support/oauth.ts';
import composioSdk from '../support/programs/composio-sdk.ts';
import { manualClock, startTollgate } from '../support/server.ts';
import { announceIssue, issueNumbered, startReceiver } from '../support/triggers.ts';

const sdk = createRequire(join(composioSdk(), 'index.js'))('@composio/core');
const SLUG = 'GITHUB_ISSUE_ADDED_EVENT';

const sdkFor = ({ url, key }) =>
  new sdk.Composio({ baseURL: url, apiKey: key, allowTracking: false, disableVersionCheck: true });

function verify(composio, { body, headers }, secret, more) {
  const [id, timestamp, signature] = ['id', 'timestamp', 'signature'].map(
    (name) => headers[`webhook-${name}`],
  );
  return composio.triggers.verifyWebhook({ payload: body, id, timestamp, signature, secret, ...more });
}

async function startWithUser() {
  const [github, receiver] = [await startGitHub(), await startReceiver()];
  const tollgate = await startTollgate({ hosts: [github, receiver] });
  const composio = sdkFor(tollgate);
  const config = await composio.authConfigs.create('github', {
    type: 'use_custom_auth',
    authScheme: 'BEARER_TOKEN',
    credentials: {},
  });
  const account = await composio.connectedAccounts.initiate('ada', config.id, {
    config: sdk.AuthScheme.BearerToken({ token: GITHUB_TOKEN }),
  });
  return { tollgate, composio, receiver, account };
}

test('the SDK lists types, and makes, switches and deletes an instance', async () => {
  const { composio, account } = await startWithUser();
  const { triggers } = composio;
  const { items } = await triggers.listTypes();
  for (const slug of ['github', 'slack', 'linear', 'gmail', 'googlecalendar', 'notion']) {
    expect(items.filter(({ toolkit }) => toolkit.slug === slug).length, slug).toBeGreaterThanOrEqual(2);
  }
  expect(await triggers.listEnum()).toEqual(items.map(({ slug }) => slug));
  expect((await triggers.listTypes({ toolkits: ['gmail'] })).items).toHaveLength(2);
  expect(await triggers.getType(SLUG)).toMatchObject({
    name: 'Issue added event',
    config: { required: ['owner', 'repo'] },
  });

  await expect(triggers.create('ada', 'GITHUB_NOTHING')).rejects.toThrow(
    'Trigger type GITHUB_NOTHING not found',
  );
  const asBob = { triggerConfig: REPO, connectedAccountId: account.id };
  await expect(triggers.create('bob', SLUG, asBob)).rejects.toThrow('No GitHub account');
  const { triggerId } = await triggers.create('ada', SLUG, { triggerConfig: REPO });
  const active = async (filter) => (await triggers.listActive(filter)).items;
  expect(await active({ triggerNames: [SLUG], connectedAccountIds: [account.id] })).toMatchObject([
    { id: triggerId, triggerName: SLUG, triggerConfig: REPO, disabledAt: null },
  ]);
  expect(await active({ triggerIds: ['ti_other'] })).toEqual([]);

  await triggers.disable(triggerId);
  expect([await active(), await active({ showDisabled: true })]).toMatchObject([
    [],
    [{ disabledAt: expect.any(String) }],
  ]);
  await triggers.enable(triggerId);
  expect(await active()).toHaveLength(1);
  await triggers.disable(triggerId);
  const reordered = { triggerConfig: { repo: REPO.repo, owner: REPO.owner } };
  expect(await triggers.create('ada', SLUG, reordered)).toEqual({ triggerId });
  expect(await active()).toHaveLength(1);
  expect(await triggers.delete(triggerId)).toEqual({ triggerId });
  expect(await active({ showDisabled: true })).toEqual([]);
});

test("the SDK's verifyWebhook accepts V1, V2 and V3, and a rotated secret", async () => {
  const { tollgate, composio, receiver, account } = await startWithUser();
  const { triggerId } = await composio.triggers.create('ada', SLUG, { triggerConfig: REPO });
  const inbound = await tollgate.post('/v1/inbound_webhooks', { account_id: account.id });
  async function nextDelivery() {
    const count = receiver.accepted.length + 1;
    await announceIssue(tollgate, inbound, issueNumbered(count, { title: 'Größe ✓' }));
    await expect.poll(() => receiver.accepted).toHaveLength(count);
    return receiver.accepted.at(-1);
  }

  for (const version of ['V1', 'V2', 'V3']) {
    const { secret } = await composio.triggers.setWebhookSubscription({ webhookUrl: receiver.url, version });
    const delivery = await nextDelivery();
    expect(await verify(composio, delivery, secret)).toMatchObject({
      version,
      payload: {
        id: triggerId,
        triggerSlug: SLUG,
        userId: version === 'V1' ? '' : 'ada',
        payload: { title: 'Größe ✓' },
        metadata: { connectedAccount: { id: account.id } },
      },
    });
    await expect(verify(composio, delivery, 'another')).rejects.toThrow('signature');
  }

  const { subscriptions } = composio.webhooks;
  const { items } = await subscriptions.list();
  expect(items).toMatchObject([{ version: 'V3', secret: undefined }]);
  const { secret } = await subscriptions.rotateSecret(items[0].id);
  expect((await verify(composio, await nextDelivery(), secret)).version).toBe('V3');
  expect((await tollgate.get(`/v1/webhooks/${items[0].id}/deliveries`)).data).toHaveLength(4);
  expect(await subscriptions.delete(items[0].id)).toEqual({ success: true });
});

test('an account that its provider has revoked is announced once, with no token', async () => {
  const clock = manualClock();
  const receiver = await startReceiver();
  const { tollgate, script } = await startWithScriptedProvider({ clock, hosts: [receiver] });
  const composio = sdkFor(tollgate);
  const { items } = await composio.webhooks.subscriptions.listEventTypes();
  const subscription = { webhookUrl: receiver.url, enabledEvents: items.map(({ eventType }) => eventType) };
  await expect(composio.triggers.setWebhookSubscription({ ...subscription, version: 'V2' })).rejects.toThrow(
    'must be V3',
  );
  const { id, secret } = await composio.triggers.setWebhookSubscription(subscription);

  script.token = () => [200, { access_token: 'first-token', refresh_token: 'refresh-1', expires_in: 3600 }];
  const { account_id } = await connectByOAuth(tollgate);
  script.token = () => [400, { error: 'invalid_grant' }];
  clock.advance(HOUR);
  const watch = () =>
    tollgate.call('POST', '/api/v3/trigger_instances/GMAIL_EMAIL_SENT_TRIGGER/upsert', {
      connected_account_id: account_id,
    });
  for (const { body } of await Promise.all([watch(), watch()]))
    expect(body.error.message).toContain('is EXPIRED');

  await expect.poll(() => receiver.accepted).toHaveLength(1);
  const { rawPayload } = await verify(composio, receiver.accepted[0], secret, { tolerance: 0 });
  expect(sdk.ConnectionExpiredEventSchema.parse(rawPayload).data).toMatchObject({
    id: account_id,
    status: 'EXPIRED',
  });
  expect(receiver.accepted[0].body).not.toMatch(/first-token|refresh-1/);
  expect((await tollgate.get(`/v1/webhooks/${id}/deliveries`)).data).toHaveLength(1);
});

test('triggers.subscribe fails, and its cause says what to use instead', async () => {
  const error = await sdkFor(await startTollgate())
    .triggers.subscribe(() => {})
    .catch((thrown) => thrown);
  expect(error.cause.cause.message).toContain('tollgate triggers listen --forward URL');
});
