import { getRequestListener } from '@hono/node-server';
import { type Clock, systemClock } from '../base/clock.ts';
import type { Log } from '../base/log.ts';
import type { AllParts } from '../base/parts.ts';
import { peerUrlOf } from '../base/peers.ts';
import { repeatUntil, roundsAt } from '../base/work/chores.ts';
import { isAnyBusy, stopOwnWork } from '../base/work/held-work.ts';
import type { Secret } from '../credentials/secret.ts';
import { splitVariables } from '../credentials/variables.ts';
import { checkToolkitSettings } from '../engine/accounts/auth/operator-settings.ts';
import { llmKeyOf } from '../engine/workbench/settings.ts';
import { checkComposioSettings } from '../platform/integrations/settings.ts';
import { createApp } from './app.ts';
import { CHORES, HELD_WORK, keepSpaceReserved } from './chores.ts';
import type { Config } from './config.ts';
import { drain } from './drain.ts';
import { openInstallation, startFailure, type Variables } from './installation.ts';
import { secretVariableNames } from './known-values.ts';
import { listen } from './listener.ts';
import { checkMetricsToken } from './metrics/route.ts';
import { observed } from './observe.ts';
import { buildParts } from './parts.ts';
import { allRoutes } from './routes.ts';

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
  /** Whether it sets room aside for when the disk is full. True if omitted. */
  reservesSpace?: boolean;
}

export interface Server {
  url: string;
  instanceId: string;
  /** Set only on the first start, unless the operator chose the key. */
  newOperatorKey: Secret | undefined;
  /** Throws unless sandboxes work here. The engine serves either way. */
  checkSandboxes(): Promise<void>;
  /** Whether it has work that will end by itself, such as a run or a kept sandbox. */
  isBusy(): Promise<boolean>;
  /** Lets this server's work finish, for as long as `[shutdown]` allows or until `skipWait` aborts. Close it afterwards. */
  drain(skipWait: AbortSignal): Promise<void>;
  /** Begins the stop, and settles once the tokens that are on their way are stored. */
  storeTokens(): Promise<void>;
  isStoringTokens(): boolean;
  /** Interrupts this server's runs, and releases everything. */
  close(): Promise<void>;
}

export async function startServer(options: ServerOptions): Promise<Server> {
  // The port comes first, so that a start which fails on it has made nothing.
  const listener = await listen(options.host, options.port);
  const { parts, newOperatorKey } = await openParts(options, listener.url).catch(async (error) => {
    await listener.close();
    throw error;
  });
  const { instance, sandboxes, outbound, stop, db } = parts;

  try {
    for (const round of roundsAt('start', parts, CHORES)) await round();
  } catch (error) {
    // Whatever is left open would keep the process from exiting.
    await Promise.allSettled([listener.close(), outbound.close(), db.destroy()]);
    throw await startFailure(error, options.dataDir, Boolean(options.variables.TOLLGATE_DATABASE_URL));
  }
  const claimedWork = repeatUntil('draining', parts, CHORES);
  const loops = [
    claimedWork,
    repeatUntil('stopping', parts, CHORES),
    options.reservesSpace !== false && keepSpaceReserved(parts, stop.stopping),
  ];
  const app = createApp(allRoutes(parts, options.config.public_url), parts);
  listener.serve(observed(getRequestListener(app.fetch, { overrideGlobalObjects: false }), parts));

  const close = (): Promise<void> =>
    stopOwnWork(parts, HELD_WORK, {
      disconnect: () => Promise.all([listener.close(), outbound.close(), ...loops]),
      lastChores: roundsAt('exit', parts, CHORES),
    }).finally(() => db.destroy());

  let closed: Promise<void> | undefined;
  return {
    url: listener.url,
    instanceId: instance.id,
    newOperatorKey,
    checkSandboxes: () => sandboxes.check(),
    isBusy: () => isAnyBusy(parts, HELD_WORK),
    drain: (skipWait) => drain(parts, listener, claimedWork, options.config.shutdown, skipWait),
    storeTokens: () => stop.begin(),
    isStoringTokens: () => stop.hasUninterruptibleWork,
    close: () => (closed ??= close()),
  };
}

async function openParts(
  options: ServerOptions,
  localUrl: string,
): Promise<{ parts: AllParts; newOperatorKey: Secret | undefined }> {
  // Settings are checked before anything is made, so that a first start which fails on one can simply be repeated.
  const { secretVariables } = splitVariables(options.variables, secretVariableNames(options.config));
  checkToolkitSettings(options.config.catalog, options.config.toolkits, secretVariables);
  checkComposioSettings(options.config.composio, secretVariables);
  checkMetricsToken(options.variables);
  llmKeyOf(options.config.workbench.llm, secretVariables);
  peerUrlOf(options.variables);
  const clock = { ...systemClock, ...options.clock };
  const installation = await openInstallation(options.dataDir, options.variables, clock);
  const parts = buildParts({ isLongRunningServer: true, ...options, localUrl, clock }, installation);
  return { parts, newOperatorKey: installation.newOperatorKey };
}
