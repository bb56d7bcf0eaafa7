import { existsSync } from 'node:fs';
import { chmod, mkdir, writeFile } from 'node:fs/promises';
import { join, relative } from 'node:path';
import { ENTRY_UNDER_ETC, RUN_COMMAND } from '../command.ts';
import { modeOfEtcFile, PROGRAMS_DIR, type SandboxSpec } from '../driver.ts';
import { Unavailable } from '../errors.ts';
import { EXTENSION, sourcesIn } from '../own-sources.ts';
import type { Volumes } from '../volumes.ts';
import { TICKET_FILE, type Ticket } from './runner/protocol.ts';

export const RUNNER_DIR = '/run/tollgate';
const RUNNER_SOURCES = join(import.meta.dirname, 'runner');

export const RUNNER_MAIN = `${RUNNER_DIR}/main${EXTENSION}`;
export const AWAIT_ISOLATION = `${RUNNER_DIR}/await-isolation${EXTENSION}`;

// Should the pod run short of memory, the score has the kernel kill the command rather than the runner.
export const POD_ENTRY_SCRIPT = `{ echo 1000 >/proc/self/oom_score_adj; } 2>/dev/null\n${RUN_COMMAND}`;

/** A part of the data folder that a pod sees. */
export interface ClaimMount {
  subPath: string;
  mountPath: string;
  readOnly: boolean;
}

interface Folders {
  dataDir: string;
  /** The sandbox's own, which is made here. Its parent must be private. */
  scratch: string;
  volumes: Volumes;
}

/** Puts a sandbox's runner and files on the claim, where the Kubernetes API never sees them. */
export async function stageFiles(spec: SandboxSpec, ticket: Ticket, folders: Folders): Promise<ClaimMount[]> {
  const { dataDir, scratch, volumes } = folders;
  function mount(source: string, mountPath: string, readOnly = true): ClaimMount {
    const subPath = relative(dataDir, source);
    // The kubelet would make what is missing, as root.
    if (subPath && !subPath.startsWith('..') && existsSync(source)) return { subPath, mountPath, readOnly };
    throw new Unavailable(`The data folder has nothing to put at ${mountPath}.`, 'Check that it is whole.');
  }
  const mountVolumes = (ids: Record<string, string> = {}, readOnly: boolean): ClaimMount[] =>
    Object.entries(ids).map(([path, id]) => mount(volumes.pathOf(id), path, readOnly));

  await writeRunner(join(scratch, 'runner'), ticket);
  const etcFiles = Object.entries({ [ENTRY_UNDER_ETC]: POD_ENTRY_SCRIPT, ...spec.etcFiles }).map(
    async ([name, text], index) => {
      await writeReadable(join(scratch, String(index)), text);
      return mount(join(scratch, String(index)), `/etc/${name}`);
    },
  );
  return [
    ...(await Promise.all(etcFiles)),
    mount(join(scratch, 'runner'), RUNNER_DIR),
    ...Object.entries(spec.programs ?? {}).map(([name, path]) => mount(path, `${PROGRAMS_DIR}/${name}`)),
    ...Object.entries(spec.dataFolders ?? {}).map(([target, source]) => mount(source, target)),
    ...mountVolumes(spec.volumes, false),
    ...mountVolumes(spec.readOnlyVolumes, true),
  ];
}

/** Each pod gets the runner of the server that made it, so the two agree during an upgrade and in any image. */
export async function writeRunner(folder: string, ticket: Ticket): Promise<void> {
  await mkdir(folder, { recursive: true });
  await chmod(folder, 0o755);
  const files = { ...sourcesIn(RUNNER_SOURCES), [TICKET_FILE]: JSON.stringify(ticket) };
  await Promise.all(Object.entries(files).map(([name, text]) => writeReadable(join(folder, name), text)));
}

/** Whatever the server's umask, the sandbox's user must be able to read it. */
async function writeReadable(path: string, content: string | Buffer): Promise<void> {
  await writeFile(path, content);
  await chmod(path, modeOfEtcFile(content));
}
