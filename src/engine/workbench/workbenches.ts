import { MINUTE } from '../../base/clock.ts';
import { updateRows } from '../../base/database/queries.ts';
import { notFound, TollgateError } from '../../base/errors.ts';
import type { Parts } from '../../base/parts.ts';
import { release } from '../../base/work/claims.ts';
import type { ToolSession } from '../tool-sessions/tool-sessions.ts';
import { type WorkbenchFileParts, WorkbenchFiles } from './files.ts';
import type { WorkbenchHost } from './host.ts';
import { type Cell, type CellResult, Kernel } from './kernel.ts';
import { Llm } from './llm.ts';
import { Availability, kernelSpec } from './python.ts';
import type { WorkbenchSettings } from './settings.ts';
import { assignmentsOf, deleteOrphans, ensureWorkbench, HOLDER, quotaOf, volumesOf } from './store.ts';

declare module '../../base/parts.ts' {
  interface AllParts {
    workbenches: Workbenches;
  }
}

type WorkbenchParts = WorkbenchFileParts & Parts<'outbound' | 'secretVariables'>;

const MAX_QUEUED_CELLS = 10;
const GB_BY_SIZE = { standard: 1, medium: 2, large: 4, xlarge: 8 };

interface Workbench {
  kernel?: Kernel;
  memoryBytes?: number;
  /** Settles once every queued cell has run. */
  queue: Promise<unknown>;
  cells: number;
  usedAt: number;
}

export interface CellOutcome extends CellResult {
  kernelId: string;
  /** Earlier cells ran in another kernel. */
  isRestarted: boolean;
}

/** The workbenches that this server is running, each of which runs one cell at a time. */
export class Workbenches {
  readonly host: WorkbenchHost;
  readonly llm: Llm | undefined;
  readonly availability: Availability;
  readonly files: WorkbenchFiles;
  readonly #parts: Parts<'db' | 'clock' | 'limits' | 'log'>;
  readonly #settings: WorkbenchSettings;
  readonly #running = new Map<string, Workbench>();
  readonly #background = new Set<Promise<unknown>>();
  #isClosed = false;

  constructor(parts: WorkbenchParts, settings: WorkbenchSettings, host: WorkbenchHost) {
    this.#parts = parts;
    this.#settings = settings;
    this.llm = settings.llm && new Llm(parts, settings.llm);
    this.host = host;
    this.availability = new Availability(parts, host.sandboxes, settings);
    this.files = new WorkbenchFiles(parts, host);
  }

  async run(session: ToolSession, cell: Cell): Promise<CellOutcome> {
    const workbench = this.#running.get(session.id) ?? this.#admit(session.id);
    if (workbench.cells >= MAX_QUEUED_CELLS) {
      throw new TollgateError(
        'in_use',
        `${MAX_QUEUED_CELLS} cells are in line already, so this one has not run. Wait for them.`,
      );
    }
    workbench.cells++;
    const outcome = workbench.queue.then(() => this.#runNow(workbench, session, cell));
    // A refused cell does not count as use, or a session past its budget could keep its processes alive.
    workbench.queue = outcome
      .then(() => {
        workbench.usedAt = this.#parts.clock.elapsed();
      })
      .catch(() => {})
      .finally(() => workbench.cells--);
    return outcome;
  }

  /** Whether any cell is running or queued. */
  get isBusy(): boolean {
    return this.#running.values().some(({ cells }) => cells > 0);
  }

  /** For work that no request waits for, and that must end before the server does. */
  inBackground(work: Promise<unknown>): void {
    const tracked = work
      .catch((err) => this.#parts.log.error({ err }, 'work for a workbench failed'))
      .finally(() => this.#background.delete(tracked));
    this.#background.add(tracked);
  }

  /** Stops the workbenches that are idle, deleted or no longer held here, and removes the files of deleted ones. */
  async upkeep(): Promise<void> {
    const { clock, limits } = this.#parts;
    // Note each workbench's state first: the rows read below are stale for a workbench that runs a cell meanwhile.
    const running = [...this.#running].map(([id, workbench]) => ({
      id,
      workbench,
      kernel: workbench.kernel,
      queue: workbench.cells > 0 ? undefined : workbench.queue,
    }));
    const ids = running.map(({ id }) => id);
    const assignments = ids.length > 0 ? await assignmentsOf(this.#parts, ids) : undefined;
    const idleSince = clock.elapsed() - limits.workbench_idle_minutes * MINUTE;
    for (const { id, workbench, kernel, queue } of running) {
      const assignment = assignments?.get(id);
      if (assignment?.holderId !== this.host.instance.id) await kernel?.stop();
      if (workbench.cells > 0 || workbench.queue !== queue) continue;
      if (
        workbench.usedAt <= idleSince ||
        kernel?.isStopped !== false ||
        kernel.id !== assignment?.kernelId
      ) {
        this.#evict(id, workbench);
      }
    }
    await deleteOrphans(this.#parts, this.host, (id) => Boolean(this.#running.get(id)?.cells));
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    for (const [id, workbench] of this.#running) this.#evict(id, workbench);
    await this.files.close();
    while (this.#background.size > 0) await Promise.all(this.#background);
    // Lets other servers take over at once. If the release fails, they take over when this server has ended.
    await release(this.#parts.db, HOLDER, this.host.instance.id).catch(() => {});
  }

  /** At the limit, the workbench that has been idle for longest is stopped to make room. */
  #admit(id: string): Workbench {
    const { limits, clock } = this.#parts;
    this.#requireOpen();
    if (this.#running.size >= limits.workbenches) {
      const [oldest] = [...this.#running]
        .filter(([, { cells }]) => cells === 0)
        .sort(([, a], [, b]) => a.usedAt - b.usedAt);
      if (!oldest) {
        const busy = `All ${limits.workbenches} workbenches of this server (limits.workbenches) are running a cell`;
        throw new TollgateError('in_use', `${busy}, so this one has not run. Try again shortly.`);
      }
      this.#evict(...oldest);
    }
    const workbench = { queue: Promise.resolve(), cells: 0, usedAt: clock.elapsed() };
    this.#running.set(id, workbench);
    return workbench;
  }

  #evict(id: string, workbench: Workbench): void {
    if (this.#running.get(id) === workbench) this.#running.delete(id);
    const stop = async (): Promise<void> => workbench.kernel?.stop();
    // A queued cell may be starting a kernel just now.
    this.inBackground(
      stop()
        .then(() => workbench.queue)
        .then(stop),
    );
  }

  async #runNow(workbench: Workbench, session: ToolSession, cell: Cell): Promise<CellOutcome> {
    this.#requireOpen();
    const endCell = await this.host.beginCell(session.ownerId);
    const outcome = await this.#inKernel(workbench, session, cell).catch(async (error) => {
      await endCell();
      throw error;
    });
    const reason = await endCell();
    return reason && outcome.error ? { ...outcome, error: `${reason} ${outcome.error}` } : outcome;
  }

  async #inKernel(workbench: Workbench, session: ToolSession, cell: Cell): Promise<CellOutcome> {
    const assignment = (await assignmentsOf(this.#parts, [session.id])).get(session.id);
    if (!assignment) throw notFound('tool session', session.id);
    const { holderId, kernelId: current } = assignment;
    if (holderId !== this.host.instance.id) {
      throw new TollgateError(
        'sandbox_unavailable',
        'The workbench has moved to another replica, so the cell has not run. Send it again.',
      );
    }
    await this.files.putOffloadsInPlace(session);
    const kernel = await this.#kernelFor(workbench, session, current);
    this.#requireOpen();
    const result = await kernel.run(cell);
    this.inBackground(kernel.settled());
    return { ...result, kernelId: kernel.id, isRestarted: current !== null && current !== kernel.id };
  }

  async #kernelFor(workbench: Workbench, session: ToolSession, current: string | null): Promise<Kernel> {
    const size = session.options.workbench.sandbox_size;
    const memoryBytes = Math.min(
      size ? GB_BY_SIZE[size] * 2 ** 30 : Infinity,
      this.#parts.limits.sandbox_memory_bytes,
    );
    const { kernel } = workbench;
    if (kernel?.id === current && !kernel.isStopped && workbench.memoryBytes === memoryBytes) return kernel;

    await kernel?.stop();
    await ensureWorkbench(this.#parts, this.host.sandboxes, session.id);
    const spec = {
      ...(await kernelSpec(this.#settings)),
      volumes: volumesOf(session.id),
      disk: { ...quotaOf(this.#parts.limits, session.id), mayStartOverLimit: true },
      limits: { memoryBytes },
    };
    workbench.kernel = await Kernel.start(this.#parts, this.host, session, spec);
    workbench.memoryBytes = memoryBytes;
    await updateRows(this.#parts.db, 'workbenches', { id: session.id }, { kernel_id: workbench.kernel.id });
    return workbench.kernel;
  }

  #requireOpen(): void {
    if (!this.#isClosed) return;
    throw new TollgateError(
      'sandbox_unavailable',
      'The server is stopping, so the cell has not run. Send it again.',
    );
  }
}
