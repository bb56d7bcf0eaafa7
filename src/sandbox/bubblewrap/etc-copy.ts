import { chmodSync, existsSync, mkdirSync, mkdtempSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { foldersAbove } from '../../base/paths.ts';
import type { Finding } from '../driver.ts';
import { packagesVersion } from './packaged-files.ts';
import { findPublicEtc, type PublicEtc } from './public-etc.ts';

/** Where a sandbox sees the copy. Its /etc is mostly links to there, since a link is far quicker to make than a mount. */
export const ETC_COPY_DIR = '/etc/.host';

const NAMED_FILES = 8;

export interface EtcCopy {
  folder: string;
  /** The paths of its files and links, relative to /etc. */
  names: string[];
  links: PublicEtc['links'];
}

/** Shared by the servers of one process, since finding the files takes longer than starting a sandbox. */
let scan: { key: string; found: Promise<PublicEtc> } | undefined;

function publicEtc(chosen: string[]): Promise<PublicEtc> {
  const key = [packagesVersion('/'), ...chosen].join('\n');
  if (scan?.key === key) return scan.found;
  const found = findPublicEtc('/', chosen);
  scan = { key, found };
  // A package manager may have been moving files.
  found.catch(() => {
    scan = undefined;
  });
  return found;
}

/** Copies of the public part of the machine's /etc. As they are copies, a password that is added later is not in them. */
export class EtcCopies {
  readonly #parent: string;
  readonly #chosen: string[];
  readonly #own: Record<string, string>;
  #latest: { of: PublicEtc; copy: EtcCopy } | undefined;

  /** `parent` is to be deleted once no sandbox runs. Each copy also gets our `own` files. */
  constructor(parent: string, chosen: string[], own: Record<string, string>) {
    this.#own = own;
    this.#parent = parent;
    this.#chosen = chosen;
  }

  /** A new one is made after a package was installed, so that its programs work with no restart. */
  async current(): Promise<EtcCopy> {
    const found = await publicEtc(this.#chosen);
    // Another server deletes the copies of one that it takes for dead.
    if (this.#latest?.of !== found || !existsSync(this.#latest.copy.folder)) {
      this.#latest = { of: found, copy: this.#write(found) };
    }
    return this.#latest.copy;
  }

  async finding(): Promise<Finding> {
    const { files, changed } = await publicEtc(this.#chosen);
    const name = 'files in /etc';
    const detail = `Sandboxes see ${files.size}, which hold nothing private.`;
    if (changed.length === 0) return { name, status: 'ok', detail };
    const named = changed.slice(0, NAMED_FILES).map((file) => `/etc/${file}`);
    return {
      name,
      status: 'ok',
      detail: `${detail} They do not see ${changed.length} that were changed here (${named.join(', ')}), unless sandbox.etc names them.`,
    };
  }

  #write({ files: found, links }: PublicEtc): EtcCopy {
    const files = new Map<string, string | Buffer>([...found, ...Object.entries(this.#own)]);
    mkdirSync(this.#parent, { recursive: true, mode: 0o700 });
    const folder = mkdtempSync(join(this.#parent, 'copy-'));
    const names = [...files.keys(), ...links.keys()];
    // Whatever the server's umask, the sandbox's user must be able to read it all.
    for (const name of new Set(['.', ...names.flatMap(foldersAbove)])) {
      mkdirSync(join(folder, name), { recursive: true });
      chmodSync(join(folder, name), 0o755);
    }
    for (const [name, content] of files) {
      writeFileSync(join(folder, name), content);
      chmodSync(join(folder, name), 0o555);
    }
    for (const [name, target] of links) symlinkSync(target, join(folder, name));
    return { folder, names, links };
  }
}

/** The fewest paths under /etc to link into the copy, so that all of it shows but for the files that are `taken`. */
export function linksAround({ names }: EtcCopy, taken: string[]): string[] {
  const realFolders = new Set(taken.flatMap(foldersAbove));
  const links = names.map((name) => [...foldersAbove(name), name].find((path) => !realFolders.has(path)));
  return [...new Set(links)].flatMap((link) => (link === undefined || taken.includes(link) ? [] : link));
}
