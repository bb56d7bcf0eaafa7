import { once } from 'node:events';
import { MINUTE, SECOND } from '../../base/clock.ts';
import { codeOf } from '../../base/errors.ts';
import { formatBytes } from '../../base/limits.ts';
import type { Parts } from '../../base/parts.ts';
import type { Chore } from '../../base/work/chores.ts';
import { type CacheParts, ImageCache } from './cache.ts';
import { cannotPull } from './errors.ts';
import { type Manifest, readManifest } from './manifest.ts';
import { fullName, parseReference, type Reference } from './reference.ts';
import { Registry } from './registry.ts';
import { unpackLayer } from './unpack.ts';

declare module '../../base/parts.ts' {
  interface AllParts {
    images: Images;
  }
}

const REMEMBER_MS = 30 * SECOND;
const TIME_TO_PIN_MS = 30 * SECOND;

type ImagesParts = CacheParts & Parts<'clock' | 'outbound' | 'secrets' | 'stop'>;

/** An environment's settings, and whose they are. */
interface Wanted {
  workspaceId: string;
  image: string;
  image_secret?: string | undefined;
}

interface Lookup {
  digest: string;
  at: number;
}

interface Progress {
  signal?: AbortSignal;
  announce?(text: string): Promise<void>;
}

interface ReadyImage extends Omit<Manifest, 'layers'> {
  reference: string;
  /** A cluster pulls images itself, and has none. */
  folder: string | undefined;
}

export const imageChores: Chore<Parts<'images'>>[] = [
  {
    name: 'abandoned_pulls',
    until: 'draining',
    onlyIfLongRunning: true,
    everyMs: 10 * MINUTE,
    run: ({ images }) => images.cache.removeAbandoned(),
  },
];

/** The images of environments. `pin` decides whether a workspace may have one, so `ready` takes only what that gave. */
export class Images {
  readonly cache: ImageCache;
  readonly #parts: ImagesParts;
  /** Each settles when this process's pull of that image has ended, however it ended. */
  readonly #pulling = new Map<string, Promise<unknown>>();

  /** `inUse` gives the images of the sessions that are at work, on any replica. */
  constructor(parts: ImagesParts, inUse: () => Promise<string[]>) {
    this.#parts = parts;
    this.cache = new ImageCache(parts, async () => (await inUse()).map(parseReference));
  }

  /** Gives NAME@DIGEST. The registry is asked even about a digest, with the workspace's own login or none. */
  async pin(wanted: Wanted): Promise<string> {
    const { clock, sandboxes } = this.#parts;
    await sandboxes.checkImages?.();
    const image = parseReference(wanted.image);
    const key = ['lookup', wanted.workspaceId, wanted.image_secret ?? '', fullName(image)];
    const last = await this.cache.recall<Lookup>(key);
    if (last && Math.abs(clock.now() - last.at) < REMEMBER_MS) return `${image.name}@${last.digest}`;
    try {
      const registry = await this.#registry(wanted, AbortSignal.timeout(TIME_TO_PIN_MS));
      const digest = await registry.lookUp();
      await this.#manifest({ ...image, digest }, async () => registry);
      await this.cache.note(key, { digest, at: clock.now() } satisfies Lookup);
      return `${image.name}@${digest}`;
    } catch (error) {
      if (!last) throw error;
      // An outage, or a laptop with no network, does not stop work with an image that is here.
      const pinned = `${image.name}@${last.digest}`;
      if (codeOf(error) !== 'upstream_unreachable') await this.cache.note(key, null);
      else if (await this.isHere(pinned)) return pinned;
      throw error;
    }
  }

  /** Whether a pinned image needs no pull by this server. */
  async isHere(image: string): Promise<boolean> {
    return (
      this.#parts.sandboxes.cluster !== undefined ||
      (await this.cache.find(parseReference(image))) !== undefined
    );
  }

  /** Pulls a pinned image, unless it is here. */
  async ready(wanted: Wanted, { signal: unwanted, announce }: Progress = {}): Promise<ReadyImage> {
    const { stop, sandboxes } = this.#parts;
    const image = parseReference(wanted.image);
    const reference = fullName(image);
    const signal = AbortSignal.any([stop.stopping, ...(unwanted ? [unwanted] : [])]);
    const connect = (): Promise<Registry> => this.#registry(wanted, signal);
    try {
      const { layers, ...settings } = await this.#manifest(image, connect);
      if (sandboxes.cluster) return { ...settings, reference, folder: undefined };
      for (;;) {
        const folder = await this.cache.find(image);
        if (folder) return { ...settings, reference, folder };
        signal.throwIfAborted();
        const other = this.#pulling.get(reference);
        if (other) {
          await announce?.(`Waiting for another session to pull ${image.name}`);
          // The other's failure may be its own, such as being stopped, so this one then tries itself.
          await Promise.race([other, once(signal, 'abort')]);
          continue;
        }
        const pull = this.#pull(image, layers, connect, announce).finally(() =>
          this.#pulling.delete(reference),
        );
        this.#pulling.set(reference, Promise.allSettled([pull]));
        return { ...settings, reference, folder: await pull };
      }
    } catch (error) {
      stop.refuseIfStopping();
      throw signal.aborted ? cannotPull(image, 'The work that needed it was stopped.') : error;
    }
  }

  async #pull(
    image: Reference,
    layers: Manifest['layers'],
    connect: () => Promise<Registry>,
    announce: Progress['announce'],
  ): Promise<string> {
    const total = layers.reduce((sum, { size }) => sum + size, 0);
    await announce?.(`Pulling ${image.name} (${formatBytes(total)})`);
    const registry = await connect();
    return this.cache.add(image, total, async (volume) => {
      let bytes = 0;
      for (const [index, layer] of layers.entries()) {
        if (layers.length > 1)
          await announce?.(`Layer ${index + 1} of ${layers.length} (${formatBytes(layer.size)})`);
        const mostBytes = this.#parts.limits.image_cache_bytes - bytes;
        bytes += await unpackLayer(this.#parts, registry, layer, { volume, mostBytes });
      }
      return bytes;
    });
  }

  async #manifest(image: Reference, connect: () => Promise<Registry>): Promise<Manifest> {
    if (!image.digest) throw new Error('The image was not pinned');
    const key = ['manifest', fullName(image)];
    const known = await this.cache.recall<Manifest>(key);
    if (known) return known;
    const manifest = await readManifest(await connect(), image.digest);
    await this.cache.note(key, manifest);
    return manifest;
  }

  async #registry({ workspaceId, image, image_secret }: Wanted, signal: AbortSignal): Promise<Registry> {
    const secrets = await this.#parts.secrets.open(workspaceId, image_secret ? [image_secret] : []);
    return new Registry(this.#parts, parseReference(image), secrets.get(image_secret ?? ''), signal);
  }
}
