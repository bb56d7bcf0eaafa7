import { MINUTE } from '../../base/clock.ts';
import type { Parts } from '../../base/parts.ts';
import type { SandboxDriver } from '../../sandbox/driver.ts';
import { findPython, tryPython } from './python.ts';
import type { WorkbenchSettings } from './settings.ts';

/** Whether workbenches work on this server. It is tried when first asked, and after a failure once a minute. */
export class Availability {
  readonly #parts: Parts<'clock'>;
  readonly #sandboxes: SandboxDriver;
  readonly #settings: WorkbenchSettings;
  #trial: Promise<string | undefined> | undefined;
  #failedAt: number | undefined;

  constructor(parts: Parts<'clock'>, sandboxes: SandboxDriver, settings: WorkbenchSettings) {
    this.#parts = parts;
    this.#sandboxes = sandboxes;
    this.#settings = settings;
  }

  /** What can be said without starting a sandbox. */
  get isLikely(): boolean {
    return this.#failedAt === undefined && findPython(this.#settings) !== undefined;
  }

  /** The cause and the fix. Undefined if they work. */
  problem(): Promise<string | undefined> {
    const { clock } = this.#parts;
    const isStale = this.#failedAt !== undefined && clock.elapsed() - this.#failedAt >= MINUTE;
    if (this.#trial && !isStale) return this.#trial;
    this.#failedAt &&= clock.elapsed();
    this.#trial = tryPython(this.#sandboxes, this.#settings).then((problem) => {
      this.#failedAt = problem ? clock.elapsed() : undefined;
      return problem;
    });
    return this.#trial;
  }
}
