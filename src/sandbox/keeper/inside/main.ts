import { once } from 'node:events';
import { connect, type Socket } from 'node:net';
import { type Channel, Channels } from './channels.ts';
import { type CommandChannels, serveCommand } from './command.ts';
import { startedByCommands, untilGone } from './processes.ts';
import type { CommandChannel } from './protocol.ts';

// The keeper: the program of a kept sandbox, which starts its commands and connects to its ports. It runs as the
// agent's user, so the server trusts nothing that it says.

// So that an agent's `pkill node` misses it.
process.title = 'tollgate-keeper';

/** The commands whose channels have not all arrived yet. */
const arriving = new Map<string, Partial<CommandChannels>>();

const { lost } = new Channels(process.stdin, process.stdout, (channel, path) => {
  const [, kind, name = ''] = path.split('/');
  if (kind === 'port') void joinPort(channel, Number(name));
  else addChannel(channel, kind as CommandChannel, name);
});
void lost.then(leave);
process.on('SIGTERM', leave);

function addChannel(channel: Channel, kind: CommandChannel, id: string): void {
  const channels = { ...arriving.get(id), [kind]: channel };
  const { control, stdio, stderr } = channels;
  arriving.set(id, channels);
  channel.once('close', () => arriving.delete(id)).accept();
  if (control && stdio && stderr) serveCommand({ control, stdio, stderr });
}

/** Dev servers often listen on only one of the two loopback addresses. */
async function joinPort(channel: Channel, port: number): Promise<void> {
  const socket = (await dial('127.0.0.1', port)) ?? (await dial('::1', port));
  if (channel.destroyed) return void socket?.destroy();
  if (!socket) return void channel.destroy();
  channel.once('close', () => socket.destroy()).accept();
  socket.on('error', () => channel.destroy());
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
