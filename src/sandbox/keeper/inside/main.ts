import { once } from 'node:events';
import { performServerHandshake, type ServerHttp2Stream } from 'node:http2';
import { connect, type Socket } from 'node:net';
import { Duplex } from 'node:stream';
import { type Channels, serveCommand } from './command.ts';
import { startedByCommands, untilGone } from './processes.ts';
import { type CommandChannel, SESSION_OPTIONS } from './protocol.ts';

// The keeper: the program of a kept sandbox, which starts its commands and connects to its ports. It runs as the
// agent's user, so the server trusts nothing that it says.

// So that an agent's `pkill node` misses it.
process.title = 'tollgate-keeper';

/** The commands whose channels have not all arrived yet. */
const arriving = new Map<string, Partial<Channels>>();

performServerHandshake(Duplex.from({ readable: process.stdin, writable: process.stdout }), SESSION_OPTIONS)
  .on('stream', (channel, headers) => {
    const [, kind, name = ''] = String(headers[':path']).split('/');
    channel.on('error', () => {});
    if (kind === 'port') void joinPort(channel, Number(name));
    else addChannel(channel, kind as CommandChannel, name);
  })
  .on('error', leave)
  .on('close', leave);
process.on('SIGTERM', leave);

function addChannel(channel: ServerHttp2Stream, kind: CommandChannel, id: string): void {
  const channels = { ...arriving.get(id), [kind]: channel };
  const { control, stdio, stderr } = channels;
  arriving.set(id, channels);
  channel.once('close', () => arriving.delete(id)).respond();
  if (control && stdio && stderr) serveCommand({ control, stdio, stderr });
}

/** Dev servers often listen on only one of the two loopback addresses. */
async function joinPort(channel: ServerHttp2Stream, port: number): Promise<void> {
  const socket = (await dial('127.0.0.1', port)) ?? (await dial('::1', port));
  if (channel.closed || channel.destroyed) return void socket?.destroy();
  if (!socket) return channel.respond({ ':status': 502 }, { endStream: true });
  channel.once('close', () => socket.destroy()).respond();
  socket.on('error', (error) => channel.destroy(error));
  channel.pipe(socket).pipe(channel);
}

function dial(host: string, port: number): Promise<Socket | undefined> {
  const socket = connect({ host, port, noDelay: true, allowHalfOpen: true });
  return once(socket, 'connect').then(
    () => socket,
    () => undefined,
  );
}

/** Everything is killed once the keeper has exited, so a database first gets time to close its files. */
function leave(): void {
  void untilGone(startedByCommands).then(() => process.exit());
}
