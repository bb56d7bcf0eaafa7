import { once } from 'node:events';
import { createServer, type RequestListener, type ServerResponse } from 'node:http';
import { type AddressInfo, isIPv6 } from 'node:net';
import { codeOf, TollgateError } from '../base/errors.ts';

export interface Listener {
  /** How a program on this machine reaches it. */
  url: string;
  /** Requests that arrived earlier wait for this handler. */
  serve(handler: RequestListener): void;
  /** From now on each reply closes its connection, so that the client's next request can go elsewhere. */
  endKeepAlive(): void;
  stopAccepting(): void;
  /** Whether any request awaits the end of its reply. A followed stream has no end, and does not count. */
  isAnswering(): boolean;
  /** Cuts what is left. A cut tells the client of a stream to resume it, where an end could mean that it is over. */
  close(): Promise<void>;
}

/** Time for last replies, such as a run's final event, to reach their clients. */
const LAST_REPLIES_MS = 1000;

/** Time for a client to finish sending a body that was refused, after which it is cut off. */
const REFUSED_BODY_MS = 60_000;

const LOOPBACK_OF: Record<string, string> = { '0.0.0.0': '127.0.0.1', '::': '::1' };

export async function listen(host: string, port: number): Promise<Listener> {
  const handler = Promise.withResolvers<RequestListener>();
  const open = new Set<ServerResponse>();
  let keepsAlive = true;
  // A working folder can take long to upload, so `guardBody` times a body by its progress instead.
  const server = createServer(
    { requestTimeout: 0, headersTimeout: 60_000, keepAliveTimeout: 65_000 },
    (request, response) => {
      if (!keepsAlive) response.shouldKeepAlive = false;
      open.add(response.on('close', () => open.delete(response)));
      // A body that was refused half read stays paused, and its connection would be cut under the next request.
      response.prependListener('finish', () => {
        request.removeAllListeners('data').resume();
        if (request.complete) return;
        const { socket } = request;
        // Closing both ways while the body still comes would reset the connection, and the client could lose the reply.
        socket.destroySoon = () => void socket.end();
        setTimeout(
          () => (request.complete && !socket.writableEnded) || socket.destroy(),
          REFUSED_BODY_MS,
        ).unref();
      });
      void handler.promise.then((handle) => handle(request, response));
    },
  );
  try {
    await once(server.listen(port, host), 'listening');
  } catch (error) {
    const problem =
      codeOf(error) === 'EADDRINUSE'
        ? 'another program is using that port. Stop it, or choose another with --port.'
        : `${codeOf(error)}. Check --host and --port.`;
    throw new TollgateError('cannot_start', `Cannot listen on ${host}:${port}: ${problem}`);
  }

  const bound = server.address() as AddressInfo;
  const address = LOOPBACK_OF[bound.address] ?? bound.address;
  let closed: Promise<unknown> | undefined;
  const stopAccepting = (): Promise<unknown> => (closed ??= once(server.close(), 'close'));
  return {
    url: `http://${isIPv6(address) ? `[${address}]` : address}:${bound.port}`,
    serve: handler.resolve,
    endKeepAlive() {
      keepsAlive = false;
      for (const response of open) response.shouldKeepAlive = false;
    },
    stopAccepting,
    isAnswering: () => !open.values().every(isFollowedStream),
    async close() {
      const cut = setTimeout(() => server.closeAllConnections(), LAST_REPLIES_MS);
      await stopAccepting();
      clearTimeout(cut);
    },
  };
}

function isFollowedStream(response: ServerResponse): boolean {
  return response.req.method === 'GET' && response.getHeader('content-type') === 'text/event-stream';
}
