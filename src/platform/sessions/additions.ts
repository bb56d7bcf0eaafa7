import type { SandboxSpec } from '../../sandbox/driver.ts';

/** What one feature of an environment adds to a session's sandbox. The environment's own variables outrank `env`. */
export interface Addition
  extends Partial<Pick<SandboxSpec, 'env' | 'etcFiles' | 'hostFolders' | 'dataFolders' | 'image'>> {
  /** Folders to search for programs before the usual ones. */
  path?: string[];
}

/** Of two that set the same thing, the later one stands. So its folders also come earlier in `path`. */
export function combine(additions: Addition[]): Required<Omit<Addition, 'image'>> & Pick<Addition, 'image'> {
  return {
    path: additions.toReversed().flatMap(({ path = [] }) => path),
    hostFolders: additions.flatMap(({ hostFolders = [] }) => hostFolders),
    env: Object.assign({}, ...additions.map(({ env }) => env)),
    etcFiles: Object.assign({}, ...additions.map(({ etcFiles }) => etcFiles)),
    dataFolders: Object.assign({}, ...additions.map(({ dataFolders }) => dataFolders)),
    image: additions.findLast(({ image }) => image)?.image,
  };
}
