import { glob, lstat, readdir } from 'node:fs/promises';
import { join } from 'node:path';
import type { Toolchain } from './installed.ts';
import { kindOf, USUAL_PARTS } from './kinds.ts';

/**
 * The files and folders of a toolchain that a sandbox sees. Its folder is never mounted whole, so a settings file is
 * not seen even if it is written while the sandbox runs.
 */
export async function visibleParts({ name, folder }: Toolchain): Promise<string[]> {
  const { parts = USUAL_PARTS, hidden = [] } = kindOf(name) ?? {};

  async function withoutHidden(part: string): Promise<string[]> {
    // A link is followed when it is mounted, and could lead anywhere.
    if (hidden.includes(part) || (await lstat(join(folder, part))).isSymbolicLink()) return [];
    if (!hidden.some((path) => path.startsWith(`${part}/`))) return [join(folder, part)];
    const entries = (await readdir(join(folder, part))).filter((entry) => !entry.startsWith('.'));
    return (await Promise.all(entries.map((entry) => withoutHidden(`${part}/${entry}`)))).flat();
  }

  const present = await Array.fromAsync(glob(parts, { cwd: folder }));
  return (await Promise.all(present.map(withoutHidden))).flat().sort();
}
