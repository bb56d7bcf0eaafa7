import { dirname, join } from 'node:path';
import type { Duplex } from 'node:stream';
import { SECOND } from '../../base/clock.ts';
import { TollgateError } from '../../base/errors.ts';
import { PROGRAMS_DIR, type SandboxProcess, type SandboxSpec } from '../driver.ts';
import { EXTENSION, sourcesIn, under } from '../own-sources.ts';
import { withTools } from '../toolbox/scripts.ts';
import { Channels } from './inside/channels.ts';
import type { ChannelPath } from './inside/protocol.ts';

const SOURCES = join(import.meta.dirname, 'inside');
const UNDER_ETC = 'tollgate/keeper';

/** Generous, since the keeper shares its processor with all that the agent runs. */
export const TIME_TO_ANSWER_MS = 20 * SECOND;

/** The same sandbox, with the keeper in place of its command. Each command brings its own variables. */
export function withKeeper(spec: SandboxSpec): SandboxSpec {
  return {
    ...spec,
    command: [
      `${PROGRAMS_DIR}/node`,
      '--no-warnings',
      `/etc/${UNDER_ETC}/main${EXTENSION}`,
      dirname(withTools(spec, '/bin/sh')),
    ],
    terminal: undefined,
    env: {},
    etcFiles: {
      ...spec.etcFiles,
      ...under(UNDER_ETC, sourcesIn(SOURCES)),
    },
  };
}

/** The server's end of the connection to a keeper. If the keeper talks nonsense or falls silent, its sandbox is stopped. */
export class KeeperLink {
  readonly #channels: Channels;
  #isLost = false;

  constructor({ stdin, stdout, stop }: SandboxProcess) {
    this.#channels = new Channels(stdout, stdin);
    void this.#channels.lost.then(() => {
      this.#isLost = true;
      stop();
    });
  }

  /** Undefined if the keeper refuses it, as for a port on which nothing listens. Throws if the keeper is gone. */
  async open(path: ChannelPath): Promise<Duplex | undefined> {
    const channel = this.#channels.open(path);
    const timer = setTimeout(() => this.#channels.close(), TIME_TO_ANSWER_MS);
    const isAccepted = await channel.isAccepted;
    clearTimeout(timer);
    if (isAccepted) return channel;
    if (path.startsWith('/port/') && !this.#isLost) return undefined;
    throw new TollgateError('sandbox_unavailable', "The session's sandbox has just stopped. Try again.");
  }
}
