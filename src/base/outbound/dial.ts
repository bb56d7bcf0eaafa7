import type { LookupAddress } from 'node:dns';
import { lookup } from 'node:dns/promises';
import { once } from 'node:events';
import { connect, isIP, type Socket } from 'node:net';
import { connect as connectTls } from 'node:tls';
import { SECOND } from '../clock.ts';
import { withoutBrackets } from '../hosts.ts';

export const CONNECT_TIMEOUT_MS = 10 * SECOND;

/** The operating system's side of a connection. Tests of the address guard replace it. */
export interface Network {
  resolve(host: string): Promise<LookupAddress[]>;
  /** Connects to one of exactly these addresses. */
  dial(addresses: LookupAddress[], port: number): Promise<Socket>;
}

export const systemNetwork: Network = {
  resolve: (host) => lookup(withoutBrackets(host), { all: true }),
  dial: (addresses, port) => {
    // Node tries IPv6 and IPv4 in turn only for a name, so pass a dummy name that resolves to the checked addresses.
    const socket = connect({
      host: 'checked.invalid',
      lookup: (_name, _options, done) => process.nextTick(done, null, addresses),
      autoSelectFamily: true,
      port,
      noDelay: true,
      keepAlive: true,
    });
    return ready(socket, 'connect');
  },
};

/** Starts TLS on `socket` and verifies that the peer is `host`, whatever NODE_TLS_REJECT_UNAUTHORIZED says. */
export function secure(socket: Socket, host: string): Promise<Socket> {
  const name = withoutBrackets(host);
  const tls = connectTls({
    socket,
    host: name,
    ...(isIP(name) ? {} : { servername: name }),
    ALPNProtocols: ['http/1.1'],
    rejectUnauthorized: true,
  });
  return ready(tls, 'secureConnect');
}

async function ready(socket: Socket, event: string): Promise<Socket> {
  try {
    await once(socket, event, { signal: AbortSignal.timeout(CONNECT_TIMEOUT_MS) });
    return socket;
  } catch (error) {
    socket.destroy();
    throw error;
  }
}
