import { once } from 'node:events';
import { type AddressInfo, createServer, type Server, type Socket } from 'node:net';
import { pipeline } from 'node:stream/promises';
import { codeOf } from '../../base/errors.ts';
import { ApiError, type Session, type Tollgate } from '../../client/index.ts';
import { chosenServer, type GlobalOptions, withClient } from '../connection.ts';
import { CliError } from '../exit.ts';
import { printEvent } from '../follow-run.ts';
import { interruptibly } from '../interrupts.ts';
import { note, print } from '../terminal.ts';

/**
 * Browsers share cookies between the ports of one host. On 127.0.0.1 or localhost, the agent's page would get the
 * cookies of the dashboard and of the user's other servers, and could set theirs. To a browser these are other sites.
 */
const OWN_HOSTS = ['127.0.0.2', '127.0.0.3'] as const;

interface ForwardOptions extends GlobalOptions {
  localPort?: number;
}

export function forward(id: string, port: number, { localPort, ...options }: ForwardOptions): Promise<void> {
  return withClient(options, async (client) => {
    const session = await client.sessions.get(id);
    if (['ended', 'failed'].includes(session.status))
      throw new CliError('The session has ended. Start a new one.');
    if (session.keep_alive_minutes === null) {
      throw new CliError(
        'The session keeps no sandbox, so no server outlives its command. Set keep_alive_minutes in the environment, and start a new session.',
      );
    }
    const host = OWN_HOSTS[(await chosenServer(options))?.url.includes(OWN_HOSTS[0]) ? 1 : 0];
    using stack = new DisposableStack();
    const sockets = new Set<Socket>();
    let lastProblem: string | undefined;
    const listener = createServer({ allowHalfOpen: true, noDelay: true }, async (socket) => {
      sockets.add(socket.on('error', () => {}).once('close', () => sockets.delete(socket)));
      const problem = await carry(client, session.id, port, socket);
      // A browser tries again and again.
      if (problem && problem !== lastProblem) note(problem);
      lastProblem = problem;
    });
    await listen(listener, host, localPort ?? port).catch((error) => {
      if (localPort !== undefined) throw error;
      return listen(listener, host, 0);
    });
    stack.defer(() => {
      listener.close();
      for (const socket of sockets) socket.destroy();
    });

    print(`Port ${port} of the sandbox is at http://${host}:${(listener.address() as AddressInfo).port}`);
    note(`${session.kept_since ? '' : 'The session has no sandbox now. '}Ctrl-C stops forwarding.`);
    await interruptibly((signal) => untilOver(client, session, signal));
  });
}

async function listen(listener: Server, host: string, port: number): Promise<void> {
  await once(listener.listen(port, host), 'listening').catch((error) => {
    throw new CliError(
      codeOf(error) === 'EADDRNOTAVAIL'
        ? `This machine does not have the address ${host}. On macOS, add it with: sudo ifconfig lo0 alias ${host}`
        : `Cannot listen on ${host}:${port} (${codeOf(error)}). Choose another port with --local-port.`,
    );
  });
}

/** Joins one local connection to the sandbox's port. Returns what the user should know, if it failed. */
async function carry(
  client: Tollgate,
  id: string,
  port: number,
  socket: Socket,
): Promise<string | undefined> {
  try {
    const remote = await client.sessions.connect(id, port);
    await Promise.all([pipeline(socket, remote), pipeline(remote, socket)]);
    return undefined;
  } catch (error) {
    socket.destroy();
    return error instanceof ApiError ? error.message : undefined;
  }
}

/** Until Ctrl-C or the session's end. Throws once the key is revoked. */
async function untilOver(client: Tollgate, session: Session, signal: AbortSignal): Promise<void> {
  const events = client.sessions.events(session.id, { after: session.last_event_seq, follow: true, signal });
  try {
    for await (const event of events) if (event.type.startsWith('sandbox.')) printEvent(event);
    note('The session has ended.');
  } catch (error) {
    if (!signal.aborted) throw error;
  }
}
