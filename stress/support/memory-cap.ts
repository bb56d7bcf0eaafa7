import { findCgroupParents } from '../../src/sandbox/bubblewrap/cgroup-parents.ts';
import { confine, removeCgroups } from '../../src/sandbox/bubblewrap/confinement.ts';
import { atEnd, scratchFolder } from './clean-up.ts';

/** A wrapper for `serve` that puts the server, with its sandboxes, in a new cgroup below this process's own. */
export async function memoryCap(megabytes) {
  const { memory } = await findCgroupParents();
  if (!memory) throw new Error('This scenario needs a memory cgroup of its own. See: tollgate doctor');
  const scratch = scratchFolder();
  const { joinFiles } = await confine({ memory }, { memoryBytes: megabytes * 2 ** 20 }, scratch);
  atEnd(() => removeCgroups(scratch));
  return ['sh', '-c', 'echo 0 >"$0" && exec "$@"', joinFiles[0]];
}
