import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { type ClientHttp2Session, type ClientHttp2Stream, connect } from 'node:http2';
import { extname, join } from 'node:path';
import { Duplex } from 'node:stream';
import { SECOND } from '../../base/clock.ts';
import { PROGRAMS_DIR, type SandboxProcess, type SandboxSpec } from '../driver.ts';
import { type ChannelPath, SESSION_OPTIONS } from './inside/protocol.ts';

const SOURCES = join(import.meta.dirname, 'inside');
/** `.js` once it is built. */
const EXTENSION = extname(import.meta.filename);
const UNDER_ETC = 'tollgate/keeper';

/** Generous, since the keeper shares its processor with all that the agent runs. */
export const TIME_TO_ANSWER_MS = 20 * SECOND;

/** The same sandbox, with the keeper in place of its command. Each command brings its own variables. */
export function withKeeper(spec: SandboxSpec): SandboxSpec {
  const sources = readdirSync(SOURCES)
    .filter((name) => extname(name) === EXTENSION && !name.endsWith('.d.ts'))
    .map((name) => [`${UNDER_ETC}/${name}`, readFileSync(join(SOURCES, name))]);
  return {
    ...spec,
    command: [`${PROGRAMS_DIR}/node`, '--no-warnings', `/etc/${UNDER_ETC}/main${EXTENSION}`],
    terminal: undefined,
    env: {},
    etcFiles: {
      ...spec.etcFiles,
      ...Object.fromEntries(sources),
      [`${UNDER_ETC}/package.json`]: '{"type":"module"}',
    },
  };
}

/** The server's end of the connection to a keeper. If the keeper talks nonsense or falls silent, its sandbox is stopped. */
export class KeeperLink {
  readonly #session: ClientHttp2Session;

  constructor({ stdin, stdout, stop }: SandboxProcess) {
    const connection = Duplex.from({ readable: stdout, writable: stdin }).on('error', stop);
    this.#session = connect('http://keeper', {
      ...SESSION_OPTIONS,
      settings: { enablePush: false },
      createConnection: () => connection,
    });
    for (const event of ['error', 'goaway', 'close']) this.#session.on(event, stop);
  }

  /** Undefined if the keeper refuses it, as for a port on which nothing listens. Throws if the keeper is gone. */
  async open(path: ChannelPath): Promise<ClientHttp2Stream | undefined> {
    const channel = this.#session.request({ ':method': 'POST', ':path': path }).on('error', () => {});
    const closed = new AbortController();
    channel.once('close', () => closed.abort());
    const timer = setTimeout(() => this.close(), TIME_TO_ANSWER_MS);
    try {
      const [headers] = await once(channel, 'response', { signal: closed.signal });
      if (headers[':status'] === 200) return channel;
      channel.destroy();
      return undefined;
    } finally {
      clearTimeout(timer);
    }
  }

  close(): void {
    this.#session.destroy();
  }
}
