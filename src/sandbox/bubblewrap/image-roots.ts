import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { ENTRY_UNDER_ETC } from '../command.ts';
import { type Finding, PROGRAMS_DIR, type SandboxSpec } from '../driver.ts';
import { Unavailable } from '../errors.ts';
import { TOOLBOX_DIR, withTools } from '../toolbox/scripts.ts';
import { Toolbox } from '../toolbox/toolbox.ts';
import type { Volumes } from '../volumes.ts';
import { BASE_ETC_FILES, UNPRIVILEGED_ID } from './command-line.ts';
import { ENTRY_SCRIPT } from './entry-script.ts';
import { layersOf, removeWorkFolder } from './image-layers.ts';
import type { Mount } from './mounts.ts';

const OVERLAY_TRIAL = '--unshare-user --ro-bind / / --overlay-src /usr/sbin --tmp-overlay /tmp true'.split(
  ' ',
);

export interface Root {
  /** Its layers, and all that goes on top of them. */
  mounts: Mount[];
  /** Call it once the sandbox has ended. */
  release(): Promise<void>;
}

/** Makes images the roots of sandboxes. */
export class ImageRoots {
  readonly #toolbox: Toolbox;
  readonly #volumes: Volumes;
  /** The kernel would let two sandboxes write one volume of changes, and corrupt it. */
  readonly #beingChanged = new Set<string>();
  #hasOverlays = false;

  constructor(dataDir: string, volumes: Volumes) {
    this.#toolbox = new Toolbox(dataDir, ENTRY_SCRIPT);
    this.#volumes = volumes;
  }

  async check(bwrap: string): Promise<void> {
    if (this.#hasOverlays) return;
    const { status, detail, fix = '' } = await overlayFinding(bwrap);
    if (status !== 'ok') throw new Unavailable(detail, fix);
    this.#hasOverlays = true;
  }

  /** `others` are the sandbox's mounts but for its programs and its files in /etc, which this adds. */
  async open(spec: SandboxSpec, others: Mount[], scratch: string): Promise<Root> {
    const { folder: image, changes, files } = spec.image ?? {};
    if (!image) throw new Error('The image was not unpacked');
    const { folder, programs } = await this.#toolbox.pack(spec.programs);
    const tools = Object.entries(programs).map(([name, source]) => ({
      source,
      target: `${PROGRAMS_DIR}/${name}`,
    }));
    const mounts = [
      ...[{ source: folder, target: TOOLBOX_DIR }, ...tools].map(
        (mount): Mount => ({ ...mount, access: 'read' }),
      ),
      ...others,
    ];
    const etcFiles = {
      ...BASE_ETC_FILES,
      [ENTRY_UNDER_ETC]: withTools(spec, ENTRY_SCRIPT),
      ...spec.etcFiles,
    };

    if (changes && this.#beingChanged.has(changes.volume))
      throw new Error('Another sandbox is changing the image');
    const layers = layersOf({
      image,
      changes: changes && { ...changes, folder: this.#volumes.pathOf(changes.volume) },
      files: {
        ...(changes?.areWritable && files),
        ...Object.fromEntries(Object.entries(etcFiles).map(([name, content]) => [`/etc/${name}`, content])),
      },
      mounts,
      own: join(scratch, 'layer'),
      owner: process.getuid?.() === 0 ? UNPRIVILEGED_ID : undefined,
    });
    if (!changes?.areWritable) return { mounts: [...layers, ...mounts], release: async () => {} };
    const { volume } = changes;
    this.#beingChanged.add(volume);
    const release = (): Promise<void> =>
      removeWorkFolder(this.#volumes.pathOf(volume)).finally(() => this.#beingChanged.delete(volume));
    return { mounts: [...layers, ...mounts], release };
  }
}

/** Only an environment with an image needs overlays, so their lack is a warning. */
export async function overlayFinding(bwrap: string): Promise<Finding> {
  const name = 'images';
  const said = await promisify(execFile)(bwrap, OVERLAY_TRIAL, { env: { PATH: '/usr/bin:/bin' } }).then(
    () => undefined,
    ({ stderr = '' }: { stderr?: string }) => stderr.trim().split('\n')[0] ?? '',
  );
  if (said === undefined) return { name, status: 'ok', detail: "an image can be a sandbox's root" };
  const [cause, fix] = said.includes('Unknown option')
    ? ['this bubblewrap is too old to mount one', 'Install bubblewrap 0.11 or newer']
    : [`none could be mounted (${said})`, 'Use Linux 5.11 or newer, with its overlay module'];
  return {
    name,
    status: 'warning',
    detail: `An environment's image needs an overlay, and ${cause}.`,
    fix: `${fix}, or use environments with no image.`,
  };
}
