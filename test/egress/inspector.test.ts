import { once } from 'node:events';
import { createServer } from 'node:net';
import { ProxyAgent, request } from 'undici';
import { expect, onTestFinished, test } from 'vitest';
import { TollgateError } from '../../src/base/errors.ts';
import { limitsSchema } from '../../src/base/limits.ts';
import { createLog } from '../../src/base/log.ts';
import { Metrics } from '../../src/base/metrics.ts';
import { Outbound } from '../../src/base/outbound/outbound.ts';
import { Scrubber } from '../../src/credentials/scrubber/scrubber.ts';
import { EgressPolicy } from '../../src/egress/policy.ts';
import { EgressProxy } from '../../src/egress/proxy.ts';
import { outboundSchema } from '../../src/server/outbound-settings.ts';
import { startHost } from '../support/hosts.ts';

/** The proxy alone, behind a gate that has no session and no secrets. Returns a way to post through it. */
async function setUp(inspector, respond) {
  const host = await startHost(undefined, respond);
  const outbound = new Outbound(outboundSchema.parse({ allow_private: [host.address] }));
  const services = {
    outbound,
    limits: limitsSchema.parse({}),
    log: createLog('silent'),
    metrics: new Metrics(),
    knownValues: { follow: async () => ({ scrubber: new Scrubber([]), [Symbol.dispose]() {} }) },
  };
  const proxy = new EgressProxy(services, undefined, new URL(`http://${host.address}`));
  const policy = new EgressPolicy([host.address], []);
  const entrance = createServer(
    proxy.connectionHandlerFor({ policy: async () => policy, inspector: () => inspector, record() {} }),
  );
  await once(entrance.listen(0, '127.0.0.1'), 'listening');
  const dispatcher = new ProxyAgent({
    uri: `http://127.0.0.1:${entrance.address().port}`,
    proxyTunnel: false,
  });
  onTestFinished(() => Promise.all([dispatcher.destroy(), outbound.close(), entrance.close()]));
  async function post(json) {
    const reply = await request(`http://${host.address}/`, {
      dispatcher,
      method: 'POST',
      body: JSON.stringify(json),
    });
    return [reply.statusCode, await reply.body.text().catch(() => 'cut')];
  }
  return { host, post };
}

test('an inspector can refuse a request, answer it, or replace its body', async () => {
  const { host, post } = await setUp(async ({ id }) => {
    if (id === 1) throw new TollgateError('tool_call_cap', 'No more.');
    return id === 2 ? { answer: { id, result: 'mine' } } : { body: { id, trimmed: true } };
  });
  expect(await post({ id: 1 })).toEqual([403, expect.stringContaining('No more.')]);
  expect(await post({ id: 2 })).toEqual([200, '{"id":2,"result":"mine"}']);
  expect(await post({ id: 3 })).toEqual([200, 'ok']);
  expect(host.requests.map(({ body }) => body)).toEqual(['{"id":3,"trimmed":true}']);
});

test.each([
  ['whole', [500, '[2,4]'], [500, 1, 2, 'complete']],
  ['empty', [202, ''], [202, 'complete']],
  ['cut', [200, 'cut'], [200, 'failed']],
  ['dropped', [502, expect.stringContaining('upstream_unreachable')], ['failed']],
])('an inspector follows a reply that is %s', async (kind, reply, steps) => {
  const seen = [];
  const hasStatus = Promise.withResolvers();
  const inspector = () => ({
    onStatus: (status) => hasStatus.resolve(seen.push(status)),
    mapMessage: async (message) => seen.push(message) && message * 2,
    onEnd: (outcome) => seen.push(outcome),
  });
  const { post } = await setUp(inspector, async (_request, response) => {
    response.setHeader('content-type', 'application/json');
    if (kind === 'whole') return response.writeHead(500).end('[1,2]');
    if (kind === 'empty') return response.writeHead(202, { 'content-length': 0 }).end();
    if (kind === 'cut') await Promise.all([response.write('[1,'), hasStatus.promise]);
    response.destroy();
  });
  expect(await post({})).toEqual(reply);
  await expect.poll(() => seen).toEqual(steps);
});
