import { MINUTE } from '../../base/clock.ts';
import { notFound, TollgateError } from '../../base/errors.ts';
import type { Parts } from '../../base/parts.ts';
import { release } from '../../base/work/claims.ts';
import { updateRows } from '../queries.ts';
import type { ToolSession } from '../tool-sessions/tool-sessions.ts';
import { type WorkbenchFileParts, WorkbenchFiles } from './files.ts';
import type { WorkbenchHost } from './host.ts';
import { type Cell, type CellResult, Kernel } from './kernel.ts';
import { Llm } from './llm.ts';
import { Availability, kernelSpec } from './python.ts';
import type { WorkbenchSettings } from './settings.ts';
import { deleteOrphans, HOLDER, provide, quotaOf, standingsOf, volumesOf } from './store.ts';

declare module '../../base/parts.ts' {
  interface AllParts {
    workbenches: Workbenches;
  }
}

type WorkbenchParts = WorkbenchFileParts & Parts<'outbound' | 'secretVariables'>;

const MAX_CELLS_IN_LINE = 10;
const GB_BY_SIZE = { standard: 1, medium: 2, large: 4, xlarge: 8 };

interface Workbench {
  kernel?: Kernel;
  memoryBytes?: number;
  /** Settles once every cell in line has run. */
  line: Promise<unknown>;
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
    if (workbench.cells >= MAX_CELLS_IN_LINE) {
      throw new TollgateError(
        'in_use',
        `${MAX_CELLS_IN_LINE} cells are in line already, so this one has not run. Wait for them.`,
      );
    }
    workbench.cells++;
    const outcome = workbench.line.then(() => this.#runNow(workbench, session, cell));
    // A refused cell does not count as use, or a session past its budget could keep its processes alive.
    workbench.line = outcome
      .then(() => {
        workbench.usedAt = this.#parts.clock.elapsed();
      })
      .catch(() => {})
      .finally(() => workbench.cells--);
    return outcome;
  }

  /** Whether any cell is running or in line. */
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

  /** Stops those that are idle, deleted or no longer held here, and deletes the files of the last. */
  async upkeep(): Promise<void> {
    const { clock, limits } = this.#parts;
    // What is read below says nothing of a workbench that runs a cell meanwhile.
    const running = [...this.#running].map(([id, workbench]) => ({
      id,
      workbench,
      kernel: workbench.kernel,
      line: workbench.cells > 0 ? undefined : workbench.line,
    }));
    const ids = running.map(({ id }) => id);
    const standings = ids.length > 0 ? await standingsOf(this.#parts, ids) : undefined;
    const idleSince = clock.elapsed() - limits.workbench_idle_minutes * MINUTE;
    for (const { id, workbench, kernel, line } of running) {
      const standing = standings?.get(id);
      if (standing?.holderId !== this.host.instance.id) await kernel?.stop();
      if (workbench.cells > 0 || workbench.line !== line) continue;
      if (workbench.usedAt <= idleSince || kernel?.isStopped !== false || kernel.id !== standing?.kernelId) {
        this.#retire(id, workbench);
      }
    }
    await deleteOrphans(this.#parts, this.host, (id) => Boolean(this.#running.get(id)?.cells));
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    for (const [id, workbench] of this.#running) this.#retire(id, workbench);
    await this.files.close();
    while (this.#background.size > 0) await Promise.all(this.#background);
    // The others need not wait for this server's end to take over. If this fails, they do.
    await release(this.#parts.db, HOLDER, this.host.instance.id).catch(() => {});
  }

  /** At the limit, the one that has been idle for longest makes room. */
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
      this.#retire(...oldest);
    }
    const workbench = { line: Promise.resolve(), cells: 0, usedAt: clock.elapsed() };
    this.#running.set(id, workbench);
    return workbench;
  }

  #retire(id: string, workbench: Workbench): void {
    if (this.#running.get(id) === workbench) this.#running.delete(id);
    const stop = async (): Promise<void> => workbench.kernel?.stop();
    // A cell in line may be starting a kernel just now.
    this.inBackground(
      stop()
        .then(() => workbench.line)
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
    const standing = (await standingsOf(this.#parts, [session.id])).get(session.id);
    if (!standing) throw notFound('tool session', session.id);
    const { holderId, kernelId: current } = standing;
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
    await provide(this.#parts, this.host.sandboxes, session.id);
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
