import { randomUUID } from 'node:crypto';
import { appendFileSync } from 'node:fs';
import { setDefaultCACertificates } from 'node:tls';
import { onTestFinished } from 'vitest';
import { z } from 'zod';
import { systemClock } from '../../src/base/clock.ts';
import { limitsSchema } from '../../src/base/limits.ts';
import { systemNetwork } from '../../src/base/outbound/dial.ts';
import { Outbound } from '../../src/base/outbound/outbound.ts';
import { fixedCredential } from '../../src/credentials/credential.ts';
import { hideTexts } from '../../src/credentials/secret.ts';
import { AppClients } from '../../src/engine/apps/app-client.ts';
import { Catalog } from '../../src/engine/catalog/catalog.ts';
import { outboundSchema } from '../../src/server/outbound-settings.ts';
import { TEST_CA } from './test-ca.ts';

setDefaultCACertificates([TEST_CA]);

/** Refuses every name, so that a toolkit under test can reach only the servers that the test started. */
const loopbackOnly = (network) => ({
  ...network,
  resolve: (host) =>
    ['127.0.0.1', 'localhost'].includes(host)
      ? network.resolve('127.0.0.1')
      : Promise.reject(Object.assign(new Error(host), { code: 'ENOTFOUND' })),
});

/**
 * A toolkit's tools, sent by the engine's own client, for the length of one test. They go to `baseUrl`, or to
 * `hosts` from `startHost`. `values` is the credential, for the method that `scheme` names.
 */
export function useToolkit(
  toolkit,
  { baseUrl, hosts = [], scheme, values = { token: 'token-of-the-test' }, pace = 1e6, isScripted = false },
) {
  const connect_to = Object.assign({}, ...hosts.map((host) => host.connectTo));
  const outbound = new Outbound(outboundSchema.parse({ connect_to }), loopbackOnly(systemNetwork));
  onTestFinished(() => outbound.close());
  const clients = new AppClients(
    { outbound, limits: limitsSchema.parse({}), clock: systemClock },
    {
      [toolkit.slug]: { base_url: baseUrl, pace },
    },
  );
  const method = toolkit.operatorKey
    ? { scheme: 'API_KEY', keys: [toolkit.operatorKey] }
    : (toolkit.auth.find((each) => each.scheme === scheme) ?? toolkit.auth[0]);
  // An operator's address is never that of an import.
  const movable = toolkit.kind === 'imported' ? { ...toolkit, kind: 'compiled' } : toolkit;
  const app = clients.connect(movable, {
    ...fixedCredential(method, hideTexts(values)),
    accountId: `ca_${randomUUID()}`,
  });
  const catalog = new Catalog([toolkit]);
  const tool = (action) => catalog.toolIn(toolkit, `${toolkit.slug}_${action}`, 'slug');

  /** Runs a tool, and checks that its result fits its output schema. `seen` is the agent's view. */
  async function run(action, args = {}) {
    const { slug, aliasOf = slug, prepare, forAgent, outputSchema } = tool(action);
    const full = await prepare(args)(app);
    z.fromJSONSchema(outputSchema()).parse(full);
    if (!isScripted) noteTested(aliasOf);
    return { full, seen: forAgent?.(full) ?? full };
  }
  return { app, tool, run, see: async (action, args) => (await run(action, args)).seen };
}

/** Tells `check:apps`, if that is running the test, that a tool has worked against a server that we did not write. */
export function noteTested(slug) {
  if (process.env.TESTED_TOOLS_FILE) appendFileSync(process.env.TESTED_TOOLS_FILE, `${slug}\n`);
}
