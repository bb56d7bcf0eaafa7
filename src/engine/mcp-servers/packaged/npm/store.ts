import { existsSync } from 'node:fs';
import { readdir, rename, rm, stat, utimes } from 'node:fs/promises';
import { join } from 'node:path';
import { MINUTE } from '../../../../base/clock.ts';
import { DATA_FILES } from '../../../../base/data-folder.ts';
import { digest, randomHex } from '../../../../base/ids.ts';
import { readJson } from '../../../../base/json.ts';
import type { Parts } from '../../../../base/parts.ts';
import { type PinnedPackage, packageOf } from '../../../toolkit/mcp-server.ts';
import type { WantedPackage } from './names.ts';
import { type Pinning, pinPackage, suits } from './pin.ts';
import { FETCH_MINUTES, type Staging, withStaging } from './staging.ts';
import { republished, unpackTree } from './tarballs.ts';

/** A folder that is younger may belong to an import that is still under way, on any replica. */
const GRACE_MS = 2 * FETCH_MINUTES * MINUTE;

export type StoreParts = Parts<'catalogs' | 'clock' | 'dataDir' | 'db' | 'limits' | 'stop'>;

/** Unpacked packages, each in a folder that is named by its hashes. It is a cache: what is lost is fetched again. */
export class PackageStore {
  readonly #parts: StoreParts;
  readonly #root: string;
  readonly #fetching = new Map<string, Promise<void>>();

  constructor(parts: StoreParts) {
    this.#parts = parts;
    this.#root = join(parts.dataDir, DATA_FILES.packages);
  }

  /** Pins and fetches it. A version that `earlier` pinned must still have the same bytes. */
  add(wanted: WantedPackage, earlier: PinnedPackage | undefined): Promise<Pinning> {
    const what = `${wanted.name}@${wanted.range}`;
    return withStaging(this.#parts, this.#root, what, async (staging) => {
      const pinning = await pinPackage(staging, wanted);
      const known = new Map(earlier?.tree.map((each) => [`${each.name}@${each.version}`, each.integrity]));
      const changed = pinning.pinned.tree.find(
        ({ name, version, integrity }) => (known.get(`${name}@${version}`) ?? integrity) !== integrity,
      );
      if (changed) throw republished(what, changed);
      await this.#fill(staging, pinning.pinned);
      return pinning;
    });
  }

  /** Where its tree is, once it has been fetched if need be. */
  async folderOf(pinned: PinnedPackage): Promise<string> {
    const folder = this.#pathOf(pinned);
    if (existsSync(folder)) return folder;
    const what = `${pinned.name}@${pinned.version}`;
    const fetching =
      this.#fetching.get(folder) ??
      withStaging(this.#parts, this.#root, what, (staging) => this.#fill(staging, pinned)).finally(() =>
        this.#fetching.delete(folder),
      );
    this.#fetching.set(folder, fetching);
    await fetching;
    return folder;
  }

  /** Removes the folders that no toolkit uses. That of `dropped` goes however young it is. */
  async sweep(dropped?: PinnedPackage): Promise<void> {
    const { db, catalogs, clock } = this.#parts;
    const names = existsSync(this.#root) ? await readdir(this.#root) : [];
    const imports = await db
      .selectFrom('imports')
      .select('about')
      .where('kind', '=', 'mcp_package')
      .execute();
    const toolkits = [...catalogs.builtIn.own, ...imports.map(({ about }) => readJson(about))];
    const used = new Set(toolkits.flatMap((toolkit) => packageOf(toolkit) ?? []).map(idOf));
    for (const name of names) {
      const [id, folder] = [name.split('.')[0] ?? '', join(this.#root, name)];
      const touched = (await stat(folder).catch(() => undefined))?.mtimeMs;
      if (used.has(id) || touched === undefined) continue;
      if (clock.now() - touched > GRACE_MS || (dropped && id === idOf(dropped))) await this.#remove(folder);
    }
  }

  /** A folder appears whole or not at all. */
  async #fill(staging: Staging, pinned: PinnedPackage): Promise<void> {
    const folder = this.#pathOf(pinned);
    if (!existsSync(folder)) {
      const tree = pinned.tree.filter(({ cpu }) => suits(cpu, process.arch));
      const unpacked = await unpackTree(staging, { ...pinned, tree }, this.#parts.limits);
      await rename(unpacked, folder).catch((error) => {
        // Another replica may have been quicker.
        if (!existsSync(folder)) throw error;
      });
    }
    const now = new Date(this.#parts.clock.now());
    await utimes(folder, now, now);
  }

  /** It is moved away first, so that a half-removed folder is never taken for a package. */
  async #remove(folder: string): Promise<void> {
    const removed = join(this.#root, `removed-${randomHex(16)}`);
    await rename(folder, removed).catch((error) => {
      if (existsSync(folder)) throw error;
    });
    await rm(removed, { recursive: true, force: true });
  }

  #pathOf(pinned: PinnedPackage): string {
    return join(this.#root, `${idOf(pinned)}.${process.arch}`);
  }
}

function idOf({ bin, tree }: PinnedPackage): string {
  return digest(JSON.stringify([bin, tree.map(({ path, integrity }) => [path, integrity])]));
}
