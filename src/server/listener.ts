import { once } from 'node:events';
import { createServer, type RequestListener } from 'node:http';
import { type AddressInfo, isIPv6 } from 'node:net';
import { codeOf, TollgateError } from '../base/errors.ts';

export interface Listener {
  /** How a program on this machine reaches it. */
  url: string;
  /** Requests that came before this wait for it. */
  serve(handler: RequestListener): void;
  close(): Promise<void>;
}

/** Time for last replies, such as a run's final event, to reach their clients. */
const DRAIN_MS = 1000;

const LOOPBACK_OF: Record<string, string> = { '0.0.0.0': '127.0.0.1', '::': '::1' };

export async function listen(host: string, port: number): Promise<Listener> {
  const handler = Promise.withResolvers<RequestListener>();
  // No time limit on receiving a request: a working folder can take long to upload.
  const server = createServer(
    { requestTimeout: 0, headersTimeout: 60_000, keepAliveTimeout: 65_000 },
    (request, response) => {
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
  return {
    url: `http://${isIPv6(address) ? `[${address}]` : address}:${bound.port}`,
    serve: handler.resolve,
    async close() {
      const cut = setTimeout(() => server.closeAllConnections(), DRAIN_MS);
      await once(server.close(), 'close');
      clearTimeout(cut);
    },
  };
}
