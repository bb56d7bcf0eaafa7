import { setInterval as every } from 'node:timers/promises';
import { getRequestListener } from '@hono/node-server';
import { type Clock, SECOND, systemClock } from '../base/clock.ts';
import { HEARTBEAT_MS } from '../base/instance.ts';
import type { Log } from '../base/log.ts';
import type { Secret } from '../base/secret.ts';
import { forgetRetiredValues } from '../platform/secrets/retired.ts';
import { stopOwnWork, upkeep } from '../platform/sessions/upkeep.ts';
import { createApp } from './app.ts';
import type { Config } from './config.ts';
import { openInstallation, type Variables } from './installation.ts';
import { listen } from './listener.ts';
import { buildPlatform } from './parts.ts';
import { allRoutes } from './routes.ts';

const UPKEEP_MS = SECOND;
const SHUTDOWN_MS = 10 * SECOND;

export interface ServerOptions {
  host: string;
  /** 0 for any free port. */
  port: number;
  dataDir: string;
  config: Config;
  variables: Variables;
  log: Log;
  clock?: Clock;
}

export interface Server {
  url: string;
  instanceId: string;
  /** Set only on the first start, unless the operator chose the key. */
  newOperatorKey: Secret | undefined;
  /** Throws unless sandboxes work here. The engine serves either way. */
  checkSandboxes(): Promise<void>;
  /** Interrupts this server's runs, and releases everything. */
  close(): Promise<void>;
}

export async function startServer(options: ServerOptions): Promise<Server> {
  const { dataDir, config, log, clock = systemClock } = options;
  // The port comes first, so that a start which fails on it has made nothing.
  const listener = await listen(options.host, options.port);
  const installation = await openInstallation(dataDir, options.variables, clock).catch(async (error) => {
    await listener.close();
    throw error;
  });
  const platform = buildPlatform({
    ...installation,
    config,
    dataDir,
    localUrl: listener.url,
    variables: options.variables,
    clock,
    log,
  });
  const { instance, sandboxes, outbound, audit, db } = platform;

  await instance.heartbeat();
  await upkeep(platform);
  const stopping = new AbortController();
  const chores = [
    repeat(() => instance.heartbeat(), HEARTBEAT_MS, stopping.signal, log),
    repeat(() => upkeep(platform), UPKEEP_MS, stopping.signal, log),
    repeat(() => audit.flush(), UPKEEP_MS, stopping.signal, log),
    repeat(() => audit.prune(stopping.signal), UPKEEP_MS, stopping.signal, log),
    repeat(() => forgetRetiredValues(db, clock.now()), UPKEEP_MS, stopping.signal, log),
  ];
  const app = createApp(allRoutes(platform, config.public_url), platform);
  listener.serve(getRequestListener(app.fetch, { overrideGlobalObjects: false }));

  async function close(): Promise<void> {
    stopping.abort();
    await stopOwnWork(platform, AbortSignal.timeout(SHUTDOWN_MS));
    await Promise.all([listener.close(), outbound.close(), ...chores]);
    await audit.flush();
    await sandboxes.collect(instance.id);
    await instance.forget(instance.id);
    await db.destroy();
  }

  let closed: Promise<void> | undefined;
  return {
    url: listener.url,
    instanceId: instance.id,
    newOperatorKey: installation.newOperatorKey,
    checkSandboxes: () => sandboxes.check(),
    close: () => (closed ??= close()),
  };
}

async function repeat(
  chore: () => Promise<void>,
  intervalMs: number,
  signal: AbortSignal,
  log: Log,
): Promise<void> {
  try {
    for await (const _ of every(intervalMs, undefined, { signal })) {
      await chore().catch((err) => log.error({ err }, 'a background chore failed'));
    }
  } catch (error) {
    if (!signal.aborted) throw error;
  }
}
