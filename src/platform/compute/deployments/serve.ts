import { setTimeout as sleep } from 'node:timers/promises';
import { MINUTE, SECOND } from '../../../base/clock.ts';
import { readJson } from '../../../base/json.ts';
import { ignoreOutage } from '../../../base/outage.ts';
import type { Parts } from '../../../base/parts.ts';
import { HOME_DIR } from '../../../sandbox/driver.ts';
import { requireCredit } from '../../ledger/ledger.ts';
import type { WorkloadLease } from '../workloads/lease.ts';
import { startSandbox, type WorkloadSandboxParts } from '../workloads/sandbox.ts';
import { failure, type Update } from '../workloads/store.ts';
import type { DeploymentSpec } from '../workloads/wire.ts';
import { fillIn, findToolCallParser, requireEngine } from './engines.ts';
import { LiveEngine } from './live-engine.ts';

export type ServeParts = WorkloadSandboxParts & Parts<'db' | 'clock' | 'pricing' | 'variables'>;

const MODEL_DIR = '/model';
const TICK_MS = 100;
const CHECK_MS = 5 * SECOND;
const MISSES_BEFORE_UNHEALTHY = 3;

/** Runs a deployment's engine until it is idle, broken or stopped. */
export async function serve(parts: ServeParts, lease: WorkloadLease): Promise<void> {
  const { name, input_id, gpu_count, spec } = lease.workload;
  const { engine: engineName, model_file }: DeploymentSpec = readJson(spec);
  const settings = requireEngine(parts, engineName);
  const takesParser = settings.command.some((word) => word.includes('{tool_call_parser}'));
  await using sandbox = await startSandbox(parts, lease, {
    command: fillIn(settings.command, {
      model_dir: MODEL_DIR,
      model_file: `${MODEL_DIR}/${model_file ?? ''}`,
      name: name as string,
      port: settings.port,
      gpu_count,
      tool_call_parser: takesParser ? await findToolCallParser(parts, input_id as string) : '',
    }),
    env: settings.env,
    volumes: { [HOME_DIR]: await lease.newVolume() },
    readOnlyVolumes: { [MODEL_DIR]: input_id as string },
    hostFolders: settings.host_folders,
    allow: { hosts: settings.allow, setting: `compute.engines."${engineName}".allow in tollgate.toml` },
  });

  const engine = new LiveEngine(sandbox.dial, settings, parts.clock);
  const outcome = await watchHealth(parts, lease, engine, settings.start_minutes, sandbox.over);
  if (lease.stopped.aborted) return;
  if (outcome) return await lease.update(outcome);
  const exitCode = await sandbox.finished;
  // With no update, the deployment is queued again or scales to zero, as when its server stops.
  if (await sandbox.wasEvicted) return;
  const exited = failure('engine_exited', `The engine exited with code ${exitCode}. ${logTail(lease)}`);
  await lease.update((await sandbox.diskFailure()) ?? (await sandbox.memoryFailure()) ?? exited);
}

/** Keeps the status in step with the engine's health. Returns the update that ends it, or nothing once `over` aborts. */
async function watchHealth(
  parts: Parts<'db' | 'clock' | 'compute' | 'pricing'>,
  lease: WorkloadLease,
  engine: LiveEngine,
  startMinutes: number,
  over: AbortSignal,
): Promise<Update | undefined> {
  const { clock, compute } = parts;
  const { scale_to_zero_window_seconds: window }: DeploymentSpec = readJson(lease.workload.spec);
  let status = lease.workload.status;
  let checkedAt = clock.elapsed();
  let failingSince: number | undefined = checkedAt;
  let misses = 0;
  // The engine is unlisted in the same step as the return, so that no call reaches it as it ends.
  using ending = new DisposableStack();
  ending.defer(() => compute.engines.delete(lease.workload.id));

  for (; !over.aborted; await sleep(TICK_MS)) {
    if (window !== null && engine.idleMs >= window * SECOND) return { status: 'scaled_to_zero' };
    if (status !== 'provisioning' && clock.elapsed() - checkedAt < CHECK_MS) continue;
    checkedAt = clock.elapsed();
    // A job may finish without credit, but a deployment never finishes.
    await requireCredit(parts, lease.workload.workspace_id).catch(ignoreOutage);
    const isHealthy = await engine.isHealthy(over);
    if (over.aborted) break;
    misses = isHealthy ? 0 : misses + 1;
    failingSince = isHealthy ? undefined : (failingSince ?? checkedAt);

    if (failingSince !== undefined && checkedAt - failingSince >= startMinutes * MINUTE) {
      const cause = `The engine failed its health check for ${startMinutes} minutes, which is its start_minutes.`;
      return failure('engine_unhealthy', `${cause} ${logTail(lease)}`);
    }
    if (isHealthy ? status !== 'serving' : status === 'serving' && misses >= MISSES_BEFORE_UNHEALTHY) {
      status = isHealthy ? 'serving' : 'unhealthy';
      compute.engines.set(lease.workload.id, engine);
      await lease.update({ status });
    }
  }
  return undefined;
}

/** An agent cannot read a deployment's log, and needs to know what is wrong with its model. */
function logTail({ log }: WorkloadLease): string {
  return log.tail ? `The end of its log:\n${log.tail}` : 'It printed nothing.';
}
