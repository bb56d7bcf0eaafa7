import { setMaxListeners } from 'node:events';
import { getRequestListener } from '@hono/node-server';
import { type Clock, SECOND, systemClock } from '../base/clock.ts';
import type { Log } from '../base/log.ts';
import { peerUrlOf } from '../base/peers.ts';
import { repeatChores } from '../base/work/chores.ts';
import type { Secret } from '../credentials/secret.ts';
import { checkToolkitSettings } from '../engine/accounts/auth/operator-settings.ts';
import { llmKeyOf } from '../engine/workbench/settings.ts';
import { stopCompute } from '../platform/compute/chores.ts';
import { checkComposioSettings } from '../platform/integrations/backend.ts';
import type { Platform } from '../platform/platform.ts';
import { stopOwnWork } from '../platform/sessions/chores.ts';
import { createApp } from './app.ts';
import { choresOf } from './chores.ts';
import type { Config } from './config.ts';
import { drain } from './drain.ts';
import { openInstallation, startFailure, type Variables } from './installation.ts';
import { listen } from './listener.ts';
import { checkMetricsToken } from './metrics/route.ts';
import { observed } from './observe.ts';
import { buildPlatform } from './parts.ts';
import { keepRoom } from './room.ts';
import { allRoutes } from './routes.ts';

const SHUTDOWN_MS = 10 * SECOND;

export interface ServerOptions {
  host: string;
  /** 0 for any free port. */
  port: number;
  dataDir: string;
  config: Config;
  variables: Variables;
  log: Log;
  clock?: Partial<Clock>;
  /** True if omitted. */
  isLongRunningServer?: boolean;
}

export interface Server {
  url: string;
  instanceId: string;
  /** Set only on the first start, unless the operator chose the key. */
  newOperatorKey: Secret | undefined;
  /** Throws unless sandboxes work here. The engine serves either way. */
  checkSandboxes(): Promise<void>;
  /** Lets this server's work finish, for as long as `[shutdown]` allows or until `hurry` aborts. Close it afterwards. */
  drain(hurry: AbortSignal): Promise<void>;
  /** Starts no more tools or requests for tokens, and settles once the tokens that are on their way are stored. */
  storeTokens(): Promise<void>;
  isStoringTokens(): boolean;
  /** Interrupts this server's runs, and releases everything. */
  close(): Promise<void>;
}

export async function startServer(options: ServerOptions): Promise<Server> {
  // The port comes first, so that a start which fails on it has made nothing.
  const listener = await listen(options.host, options.port);
  const draining = new AbortController();
  const stopping = new AbortController();
  setMaxListeners(0, draining.signal, stopping.signal);
  const { platform, newOperatorKey } = await openPlatform(options, listener.url, draining.signal).catch(
    async (error) => {
      await listener.close();
      throw error;
    },
  );
  const { instance, sandboxes, outbound, db } = platform;
  const allChores = choresOf(platform);

  try {
    for (const { alsoAt, run } of allChores) if (alsoAt === 'start') await run(platform, stopping.signal);
  } catch (error) {
    // Whatever is left open would keep the process from exiting.
    await Promise.allSettled([listener.close(), outbound.close(), db.destroy()]);
    throw await startFailure(error, options.dataDir, Boolean(options.variables.TOLLGATE_DATABASE_URL));
  }
  const { stopping: untilStopping = [], draining: untilDraining = [] } = Object.groupBy(
    allChores,
    ({ until }) => until,
  );
  const chores = Promise.all([
    repeatChores(platform, untilStopping, stopping.signal),
    keepRoom(platform, stopping.signal),
  ]);
  const claimedWork = repeatChores(platform, untilDraining, draining.signal);
  const app = createApp(allRoutes(platform, options.config.public_url), platform);
  listener.serve(observed(getRequestListener(app.fetch, { overrideGlobalObjects: false }), platform));

  async function close(): Promise<void> {
    draining.abort();
    stopping.abort();
    const workbenches = platform.workbenches.close();
    const tokensStored = platform.stop.begin();
    const patience = AbortSignal.timeout(SHUTDOWN_MS);
    // Each is done even if the one before it fails, as on a full disk. Otherwise the process would never exit.
    const steps = [
      () => Promise.all([stopOwnWork(platform, patience), stopCompute(platform)]),
      // A tool that was being counted as the stop began has its lease only now, and must still be sent.
      () => tokensStored.then(() => stopOwnWork(platform, patience)),
      () => Promise.all([listener.close(), outbound.close(), chores, claimedWork, workbenches]),
      ...allChores
        .filter(({ alsoAt }) => alsoAt === 'exit')
        .map(
          ({ run }) =>
            () =>
              run(platform, stopping.signal),
        ),
      () => sandboxes.collect(instance.id),
      () => instance.forget(instance.id),
      () => db.destroy(),
    ];
    const failures: unknown[] = [];
    for (const step of steps) await step().catch((error) => failures.push(error));
    if (failures.length > 0) throw failures[0];
  }

  let closed: Promise<void> | undefined;
  return {
    url: listener.url,
    instanceId: instance.id,
    newOperatorKey,
    checkSandboxes: () => sandboxes.check(),
    drain(hurry) {
      draining.abort();
      return drain(platform, listener, claimedWork, options.config.shutdown, hurry);
    },
    storeTokens: () => platform.stop.begin(),
    isStoringTokens: () => platform.stop.isWaiting,
    close: () => (closed ??= close()),
  };
}

async function openPlatform(
  options: ServerOptions,
  localUrl: string,
  draining: AbortSignal,
): Promise<{ platform: Platform; newOperatorKey: Secret | undefined }> {
  // Before anything is made, so that a first start which fails on a setting can be simply repeated.
  checkToolkitSettings(options.config.catalog, options.config.toolkits, options.variables);
  checkComposioSettings(options.config.composio, options.variables);
  checkMetricsToken(options.variables);
  llmKeyOf(options.config.workbench.llm, options.variables);
  peerUrlOf(options.variables);
  const clock = { ...systemClock, ...options.clock };
  const installation = await openInstallation(options.dataDir, options.variables, clock);
  const platform = buildPlatform({
    isLongRunningServer: true,
    ...options,
    ...installation,
    localUrl,
    draining,
    clock,
  });
  return { platform, newOperatorKey: installation.newOperatorKey };
}
