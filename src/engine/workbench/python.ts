import { existsSync } from 'node:fs';
import { readdir, readFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { MINUTE } from '../../base/clock.ts';
import { messageOf } from '../../base/errors.ts';
import type { Parts } from '../../base/parts.ts';
import { capture } from '../../sandbox/capture.ts';
import { PROGRAMS_DIR, type SandboxDriver, type SandboxSpec } from '../../sandbox/driver.ts';
import { HOME } from './host.ts';
import type { WorkbenchSettings } from './settings.ts';

const SOURCES = join(import.meta.dirname, '../../../workbench');
const USUAL_PATHS = ['/usr/local/bin/python3', '/usr/bin/python3'];
const START = `import sys; sys.path.append("/etc/tollgate/python"); from tollgate.kernel import Kernel; Kernel().serve()`;
const CHECK_VERSION = 'import sys; sys.exit(0 if sys.version_info >= (3, 9) else "it is older than 3.9")';
const STDERR_BYTES = 300;

export function findPython({ python }: WorkbenchSettings): string | undefined {
  return (python ? [python] : USUAL_PATHS).find((path) => existsSync(path));
}

/** Starts Python in a sandbox. Returns the cause and the fix if that fails. */
export async function tryPython(
  sandboxes: SandboxDriver,
  settings: WorkbenchSettings,
): Promise<string | undefined> {
  const python = findPython(settings);
  const fix = 'Install python3 under /usr, or set workbench.python and list its folder in workbench.folders.';
  if (!python) return `The server has no ${settings.python ?? 'python3 under /usr'}. ${fix}`;
  try {
    const spec = { cwd: '/', env: {}, volumes: {}, hostFolders: settings.folders };
    const trial = await sandboxes.spawn({ ...spec, command: [python, '-IS', '-c', CHECK_VERSION] });
    const { exitCode, stderr } = await capture(trial, '', STDERR_BYTES);
    return exitCode === 0 ? undefined : `${python} does not run in a sandbox (${stderr.trim()}). ${fix}`;
  } catch (error) {
    return messageOf(error);
  }
}

export async function kernelSpec(settings: WorkbenchSettings): Promise<Omit<SandboxSpec, 'volumes'>> {
  const python = findPython(settings) ?? 'python3';
  const sources = (await readdir(SOURCES))
    .filter((name) => name.endsWith('.py'))
    .map(async (name) => [`tollgate/python/tollgate/${name}`, await readFile(join(SOURCES, name), 'utf8')]);
  const path = [`${HOME}/.local/bin`, dirname(python), PROGRAMS_DIR, '/usr/local/bin', '/usr/bin', '/bin'];
  return {
    // Isolated, so that no file which a cell left in its home can keep the next kernel from starting.
    command: [python, '-IBu', '-X', 'utf8', '-c', START],
    cwd: HOME,
    env: { HOME, PATH: path.join(':'), LANG: 'C.UTF-8', MPLBACKEND: 'Agg' },
    etcFiles: Object.fromEntries(await Promise.all(sources)),
    hostFolders: settings.folders,
  };
}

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

  /** A guess that starts no sandbox. */
  get isLikely(): boolean {
    return this.#failedAt === undefined && findPython(this.#settings) !== undefined;
  }

  /** Why workbenches do not work, and the fix. Undefined if they work. */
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
