import { mkdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { MINUTE, SECOND } from '../../base/clock.ts';
import { DATA_FILES } from '../../base/data-folder.ts';
import { randomHex } from '../../base/ids.ts';
import { formatBytes, type Limits } from '../../base/limits.ts';
import type { Log } from '../../base/log.ts';
import { capture } from '../capture.ts';
import { DiskMeter } from '../disk/meter.ts';
import { type StartedSandbox, startWithinQuota } from '../disk/watch.ts';
import type { Finding, SandboxDriver, SandboxProcess, SandboxSpec } from '../driver.ts';
import { Unavailable } from '../errors.ts';
import { Toolbox } from '../toolbox/toolbox.ts';
import { HOUSEKEEPING, Volumes } from '../volumes.ts';
import type { ResourceKind } from './api.ts';
import { CachedAttempt } from './cached-attempt.ts';
import { deleteLabelled, findCluster } from './cluster.ts';
import { POD_ENTRY_SCRIPT, stageFiles } from './files.ts';
import { withImageFiles } from './image-files.ts';
import { untilGone } from './lifecycle.ts';
import { RunnerLink } from './link.ts';
import { AGENT_ID, LABEL_KEYS, resourceOf } from './objects.ts';
import { RunnerListener } from './runner-listener.ts';
import { type KubernetesSettings, poolOfEachGpu } from './settings.ts';
import { startOrder, startPod } from './start.ts';

const STDERR_BYTES = 500;
const DELETE_ATTEMPTS = 30;
const EVERY_KIND: ResourceKind[] = ['deployments', 'jobs', 'pods'];
/** A pod on a node that is lost is never reported gone. */
const TIME_TO_COLLECT_MS = 10 * SECOND;

export interface DriverOptions {
  settings: KubernetesSettings;
  dataDir: string;
  instanceId: string;
  limits: Limits;
  variables: Record<string, string | undefined>;
  log: Log;
}

/** Sandboxes as pods of the server's cluster. The data folder is a volume claim, and each pod mounts only its own part. */
export class KubernetesDriver implements SandboxDriver {
  readonly cluster: SandboxDriver['cluster'];
  readonly #options: DriverOptions;
  readonly #volumes: Volumes;
  readonly #meter: DiskMeter;
  readonly #toolbox: Toolbox;
  #listener: RunnerListener | undefined;
  #isClosed = false;

  readonly #connection = new CachedAttempt(() => findCluster(this.#options.variables));

  readonly #listening = new CachedAttempt(async () => {
    this.#listener = await RunnerListener.open(
      (await this.#connection.get()).host,
      this.#options.settings.ports,
    );
    return this.#listener;
  });

  readonly #trial = new CachedAttempt(async () => {
    const trial = await this.spawn({ ...HOUSEKEEPING, command: ['true'], volumes: {} });
    const { exitCode, stderr } = await capture(trial, '', STDERR_BYTES);
    if (exitCode === 0) return;
    throw new Unavailable(
      `A trial pod exited with ${exitCode} (${stderr.trim()}).`,
      "Check that its image has bash and coreutils, and that the server's Role may list and watch pods.",
    );
  });

  constructor(options: DriverOptions) {
    this.#options = options;
    this.#volumes = new Volumes(options.dataDir, AGENT_ID);
    this.#meter = new DiskMeter(options.dataDir, this.#volumes);
    this.#toolbox = new Toolbox(options.dataDir, POD_ENTRY_SCRIPT);
    const gpus = poolOfEachGpu(options.settings).map(({ type, per_node }) => ({
      type,
      perNode: per_node,
    }));
    this.cluster = { gpus };
  }

  /** Only an early warning: every pod proves its own isolation before its command starts. */
  check(): Promise<void> {
    return this.#trial.get();
  }

  async diagnose(): Promise<Finding[]> {
    const { limits, settings } = this.#options;
    const findings: Finding[] = [];
    try {
      const { api, server } = await this.#connection.get();
      findings.push({ name: 'kubernetes', status: 'ok', detail: `${api.namespace}/${server.metadata.name}` });
      await this.check();
    } catch (error) {
      if (!(error instanceof Unavailable)) throw error;
      const name = findings.length > 0 ? 'isolation' : 'kubernetes';
      return [...findings, { name, status: 'failed', detail: error.detail, fix: error.fix }];
    }
    const runtime = settings.runtime_class
      ? `runtime class ${settings.runtime_class}`
      : 'the default runtime';
    return [
      ...findings,
      {
        name: 'isolation',
        status: 'ok',
        detail: `a trial pod ran under ${runtime}, and reached only the proxy`,
      },
      {
        name: 'memory limit',
        status: 'ok',
        detail: `${formatBytes(limits.sandbox_memory_bytes)} for each sandbox, by its pod's limit: a hard limit`,
      },
      {
        name: 'process limit',
        status: 'warning',
        detail: `${limits.sandbox_processes} for each sandbox, by a count each second. Not a hard limit: hostile code can evade it.`,
        fix: "For a hard limit, set podPidsLimit in each kubelet's configuration. Tollgate cannot see whether it is set.",
      },
      {
        name: 'processor limit',
        status: 'ok',
        detail: `an equal share for each busy pod of a node, by its request of ${settings.cpu_request} cores: a hard limit`,
      },
    ];
  }

  async createVolume(id: string, links?: Record<string, string>): Promise<void> {
    if (await this.#volumes.create(id, links)) await this.#meter.noteEmpty(id);
  }

  deleteVolume(id: string): Promise<void> {
    return this.#volumes.delete(id);
  }

  measureVolumes: SandboxDriver['measureVolumes'] = (ids) => this.#volumes.measure(ids);

  moveEntry: SandboxDriver['moveEntry'] = (...entries) => this.#meter.move(...entries);

  spawn(spec: SandboxSpec): Promise<SandboxProcess> {
    return startWithinQuota(this.#meter, spec.disk, (fileBytes) => this.#spawn(spec, fileBytes));
  }

  async #spawn(spec: SandboxSpec, fileBytes: number | undefined): Promise<StartedSandbox> {
    const { settings, dataDir, instanceId, limits } = this.#options;
    const { workload, gpus, signal, hostFolders: folders = [] } = spec;
    const { memoryBytes = limits.sandbox_memory_bytes, processes = limits.sandbox_processes } =
      spec.limits ?? {};
    const order = startOrder(spec, processes, fileBytes);
    const { api, server } = await this.#connection.get();
    const listener = await this.#listening.get();
    if (this.#isClosed) throw new Unavailable('The server is stopping.', 'Try again.');

    const name = `tollgate-${workload ?? 'sandbox'}-${randomHex(16)}`;
    const link = new RunnerLink(name, spec.onEgress);
    const scratch = join(this.#scratchOf(instanceId), name);
    const cleanUp = (): Promise<void> => this.#removeScratch(scratch);
    try {
      listener.expect(link);
      await mkdir(scratch, { recursive: true, mode: 0o700 });
      const ticket = { server: listener.address, sandbox: name, key: link.key.toString('hex'), folders };
      const staged = await withImageFiles(spec, this.#toolbox, scratch);
      const mounts = await stageFiles(staged, ticket, { dataDir, scratch, volumes: this.#volumes });
      const selector = `${LABEL_KEYS.sandbox}=${name}`;
      const remove = (): Promise<boolean> => this.#delete([resourceOf(workload)], selector);
      const image = spec.image && {
        reference: spec.image.reference,
        server: listener.address,
        forbidden: [listener.canary, await api.numericAddress()],
      };
      const plan = { name, instanceId, server, settings, memoryBytes, mounts, workload, gpus, image };
      const started = await startPod(
        { api, selector, link, remove },
        { plan, order, canary: listener.canary, signal },
      );
      return { ...started, exited: started.exited.finally(cleanUp) };
    } catch (error) {
      // Until a trial pod has worked again, sessions are refused at their start.
      if (error instanceof Unavailable) this.#trial.forget();
      link.close();
      await cleanUp();
      throw error;
    }
  }

  async collect(instanceId: string): Promise<void> {
    const selector = `${LABEL_KEYS.instance}=${instanceId}`;
    if (instanceId === this.#options.instanceId) {
      this.#isClosed = true;
      this.#listener?.close();
      await this.#delete(EVERY_KIND, selector);
    } else {
      // No retries here: by then the instance may be back with new sandboxes, so only the caller may try again.
      const { api } = await this.#connection.get();
      await deleteLabelled(api, EVERY_KIND, selector);
      await untilGone({ api, selector }, TIME_TO_COLLECT_MS);
    }
    await this.#removeScratch(this.#scratchOf(instanceId));
  }

  /** If the API fails, this returns false and tries again each minute for a while. */
  async #delete(resources: ResourceKind[], selector: string, attempts = DELETE_ATTEMPTS): Promise<boolean> {
    try {
      await deleteLabelled((await this.#connection.get()).api, resources, selector);
      return true;
    } catch (err) {
      this.#options.log.warn({ err, selector }, 'could not delete sandboxes from the cluster');
      if (attempts > 1) setTimeout(() => this.#delete(resources, selector, attempts - 1), MINUTE).unref();
      return false;
    }
  }

  /** On NFS, a file that a pod still has open keeps its folder from being removed. That must not fail a run. */
  #removeScratch(folder: string): Promise<void> {
    return rm(folder, { recursive: true, force: true, maxRetries: 3 }).catch((err) =>
      this.#options.log.warn({ err }, "could not remove a sandbox's files"),
    );
  }

  #scratchOf(instanceId: string): string {
    return join(this.#options.dataDir, DATA_FILES.scratch, instanceId);
  }
}
