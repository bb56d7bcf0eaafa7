import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { ENTRY_UNDER_ETC } from '../command.ts';
import { HOME_DIR, type SandboxSpec } from '../driver.ts';
import { TOOLBOX_DIR, withTools } from '../toolbox/scripts.ts';
import type { Toolbox } from '../toolbox/toolbox.ts';
import { POD_ENTRY_SCRIPT, RUNNER_DIR } from './files.ts';
import { podUser } from './objects.ts';

/** The spec with what a pod needs in an environment's image, which may have nothing of ours. */
export async function withImageFiles(
  spec: SandboxSpec,
  toolbox: Toolbox,
  scratch: string,
): Promise<SandboxSpec> {
  if (!spec.image) return spec;
  const { folder, programs } = await toolbox.pack(spec.programs);
  const { runAsUser, runAsGroup } = podUser();
  const dataFolders: Record<string, string> = { ...spec.dataFolders, [TOOLBOX_DIR]: folder };

  // A container runtime makes each VOLUME of an image writable, on the node's disk, where no limit applies.
  const empty = join(scratch, 'empty');
  await mkdir(empty);
  const mounted = [
    RUNNER_DIR,
    '/tmp',
    '/dev/shm',
    ...Object.keys({ ...dataFolders, ...spec.volumes, ...spec.readOnlyVolumes }),
  ];
  for (const path of spec.image.volumes ?? []) if (!mounted.includes(path)) dataFolders[path] = empty;

  const etcFiles = {
    [ENTRY_UNDER_ETC]: withTools(spec, POD_ENTRY_SCRIPT),
    // Programs such as ssh refuse to work for a user with no name.
    passwd: `root:x:0:0:root:/root:/bin/sh\nagent:x:${runAsUser}:${runAsGroup}:Agent:${HOME_DIR}:/bin/sh\n`,
    group: `root:x:0:\nagent:x:${runAsGroup}:\n`,
    ...spec.etcFiles,
  };
  return { ...spec, programs, dataFolders, etcFiles };
}
