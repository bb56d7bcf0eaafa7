import { once } from 'node:events';
import { type AddressInfo, connect, createServer, type Server } from 'node:net';
import { setImmediate, setTimeout as sleep } from 'node:timers/promises';
import type { Address } from './protocol.ts';

/** Kernels complete a connection by themselves, so this need only outlast a round trip within the cluster. */
const CONNECT_TIMEOUT_MS = 250;

/** The errors with which a network blocks a connection. Any other, such as running out of descriptors, proves nothing. */
const REFUSALS = ['ECONNREFUSED', 'EHOSTUNREACH', 'ENETUNREACH', 'EACCES', 'EPERM'];

/** Listens only so that others can learn whether they get through. */
export async function startCanary(host?: string): Promise<{ server: Server; port: number }> {
  const server = createServer((connection) => connection.destroy()).listen(0, host);
  await once(server, 'listening');
  return { server, port: (server.address() as AddressInfo).port };
}

/** Those of the addresses that take a TCP connection, or are not shown to refuse one. */
export async function reachable(addresses: Address[]): Promise<Address[]> {
  const outcomes = await Promise.all(addresses.map(isReachable));
  return addresses.filter((_, index) => outcomes[index]);
}

async function isReachable(address: Address): Promise<boolean> {
  const socket = connect(address);
  const connected = once(socket, 'connect').then(
    () => true,
    ({ code }) => !REFUSALS.includes(code),
  );
  // The clock starts once the attempt has gone out. A process that was starved sees its timers before its sockets.
  const silence = setImmediate()
    .then(() => sleep(CONNECT_TIMEOUT_MS))
    .then(() => setImmediate(false));
  const outcome = await Promise.race([connected, silence]);
  socket.destroy();
  return outcome;
}
