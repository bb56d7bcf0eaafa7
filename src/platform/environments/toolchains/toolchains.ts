import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { LRUCache } from 'lru-cache';
import { MINUTE } from '../../../base/clock.ts';
import { TollgateError } from '../../../base/errors.ts';
import type { Parts } from '../../../base/parts.ts';
import type { SandboxSettings } from '../../../sandbox/settings.ts';
import { chooseToolchain } from './choose.ts';
import { installedInHome, installedInSystem, type Toolchain } from './installed.ts';
import { howToInstall } from './kinds.ts';
import { splitName, type ToolchainSettings } from './wanted.ts';

declare module '../../../base/parts.ts' {
  interface AllParts {
    toolchains: Toolchains;
  }
}

const LOOPBACK = ['127.0.0.1', '::1', 'localhost'];

interface Settings {
  toolchains: ToolchainSettings;
  sandbox: SandboxSettings;
  public_url?: string | undefined;
}

/** Finds the toolchains that an environment names, among those that this server may show. */
export class Toolchains {
  readonly #parts: Parts<'db' | 'isLongRunningServer' | 'variables'>;
  readonly #settings: Settings;
  readonly #host: string;
  /** Finding one may take starting a program. */
  readonly #system = new LRUCache<string, Toolchain[]>({
    max: 100,
    ttl: 10 * MINUTE,
    fetchMethod: installedInSystem,
  });

  /** `host` is the address that the server listens on. */
  constructor(parts: Parts<'db' | 'isLongRunningServer' | 'variables'>, settings: Settings, host: string) {
    this.#parts = parts;
    this.#settings = settings;
    this.#host = host;
  }

  /** Throws `toolchain_missing` unless there is each one. `since` is when the session was made. */
  require(names: string[] = [], since?: number): Promise<Toolchain[]> {
    return Promise.all(
      names.map(
        async (wanted) => (await this.find(wanted, since)) ?? Promise.reject(await this.#missing(wanted)),
      ),
    );
  }

  async find(wanted: string, since?: number): Promise<Toolchain | undefined> {
    const choose = async (): Promise<Toolchain | undefined> =>
      chooseToolchain(wanted, await this.#candidates(wanted), this.#parts.variables, since);
    const found = await choose();
    if (found) return found;
    // It may have been installed a moment ago.
    await this.#system.fetch(wanted, { forceRefresh: true });
    return choose();
  }

  async #candidates(wanted: string): Promise<Toolchain[]> {
    const { name } = splitName(wanted);
    const { toolchains, sandbox } = this.#settings;
    const offered = Object.entries(toolchains.offer).flatMap(([key, folder]) => {
      const { name: offeredName, version = '' } = splitName(key);
      const isThere = sandbox.driver === 'kubernetes' || existsSync(join(folder, 'bin'));
      return offeredName === name && isThere ? [{ name, version, folder, isSystem: false }] : [];
    });
    // Unless the operator names another image, a pod has the same /usr as the server.
    const sharesSystem = sandbox.driver !== 'kubernetes' || !sandbox.kubernetes.image;
    return [
      ...offered,
      ...((await this.#whyHomeIsClosed()) ? [] : await installedInHome(name, this.#parts.variables)),
      ...((sharesSystem && (await this.#system.fetch(wanted))) || []),
    ];
  }

  /** Undefined if the server's user and the user of its sessions are known to be one person, or the operator says so. */
  async #whyHomeIsClosed(): Promise<string | undefined> {
    const { toolchains, sandbox, public_url } = this.#settings;
    if (sandbox.driver === 'kubernetes') return 'a pod sees only its image';
    if (toolchains.from_home !== undefined)
      return toolchains.from_home ? undefined : 'toolchains.from_home is false';
    if (!this.#parts.isLongRunningServer) return undefined;
    if (public_url) return 'it has a public_url';
    if (!LOOPBACK.includes(this.#host)) return 'it listens on more than loopback';
    if (
      await this.#parts.db
        .selectFrom('people')
        .select('id')
        .where('removed_at', 'is', null)
        .limit(1)
        .executeTakeFirst()
    )
      return 'people have been added to it';
    const otherKey = await this.#parts.db
      .selectFrom('api_keys')
      .select('id')
      .where('kind', 'in', ['admin', 'member'])
      .limit(1)
      .executeTakeFirst();
    return otherKey && "it has keys besides the operator's";
  }

  async #missing(wanted: string): Promise<TollgateError> {
    const { name, version } = splitName(wanted);
    const versions = new Set((await this.#candidates(wanted)).map((toolchain) => toolchain.version));
    const others = versions.size > 0 ? ` It has ${name} ${[...versions].join(', ')}.` : '';
    const closed = await this.#whyHomeIsClosed();
    const fix = closed
      ? `It shows nothing from its user's home, since ${closed}. The operator can add the folder to toolchains.offer in tollgate.toml, or on a machine of their own set toolchains.from_home = true.`
      : howToInstall(name, version);
    return new TollgateError(
      'toolchain_missing',
      `toolchains lists "${wanted}", which this server does not have.${others} ${fix} Or change toolchains, or use an image in its place.`,
      { param: 'toolchains' },
    );
  }
}
