import { statSync } from 'node:fs';
import { basename } from 'node:path';
import type { AllParts } from '../../../base/parts.ts';
import { isInUse, type Toolchain } from './installed.ts';
import { splitName } from './wanted.ts';

/**
 * The best of those that match `wanted`, such as "node@20". One that was there at the time `since` comes first, so that a
 * session keeps its toolchain when a newer one is installed. Then comes the one in use, a release, and the newest.
 */
export async function chooseToolchain(
  wanted: string,
  candidates: Toolchain[],
  variables: AllParts['variables'],
  since = Number.POSITIVE_INFINITY,
): Promise<Toolchain | undefined> {
  const { default: semver } = await import('semver');
  const { name, version: range } = splitName(wanted);

  function matches({ version, folder }: Toolchain): boolean {
    if (range === undefined || range === version) return true;
    // rustup names a folder for its channel, as in stable-x86_64-unknown-linux-gnu.
    if (name === 'rust' && /^[a-z]/.test(range)) {
      const folderName = basename(folder);
      return folderName.startsWith(`${range}-`) || (range === 'stable' && isRelease(version));
    }
    const number = semver.coerce(version);
    return name !== 'conda' && isRelease(version) && number !== null && semver.satisfies(number, range);
  }

  const ranked = await Promise.all(
    candidates.filter(matches).map(async (toolchain) => {
      const born = statSync(toolchain.folder, { throwIfNoEntry: false })?.birthtimeMs ?? 0;
      const merits = [born <= since, await isInUse(toolchain, variables), isRelease(toolchain.version)];
      return { toolchain, key: `${merits.map(Number).join(' ')} ${toolchain.version}` };
    }),
  );
  return ranked.sort((a, b) => b.key.localeCompare(a.key, 'en', { numeric: true }))[0]?.toolchain;
}

function isRelease(version: string): boolean {
  return /^[\d.]+$|^base$/.test(version);
}
