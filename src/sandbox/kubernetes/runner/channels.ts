import { once } from 'node:events';
import { connect, type Socket } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { connect as secure } from 'node:tls';
import { type ChannelName, HANDSHAKES_AT_ONCE, KEEP_ALIVE_MS, type Ticket, TLS_OPTIONS } from './protocol.ts';

const FIRST_CONTACT_MS = 30_000;
const ATTEMPT_MS = 500;

let opening = 0;
const waiting: (() => void)[] = [];

export async function openChannel(ticket: Ticket, channel: ChannelName): Promise<Socket> {
  if (++opening > HANDSHAKES_AT_ONCE) await new Promise<void>((resolve) => waiting.push(resolve));
  try {
    return await identify(dialServer(ticket), ticket, channel);
  } finally {
    opening--;
    waiting.shift()?.();
  }
}

async function identify(socket: Socket, ticket: Ticket, channel: ChannelName): Promise<Socket> {
  const identity = `${ticket.sandbox}/${channel}`;
  const secured = secure({
    ...TLS_OPTIONS,
    socket,
    pskCallback: () => ({ identity, psk: Buffer.from(ticket.key, 'hex') }),
    // There is no certificate: the server shows who it is by knowing the key.
    checkServerIdentity: () => undefined,
  });
  await once(secured, 'secureConnect');
  return secured.on('error', () => secured.destroy());
}

/** A new pod may be cut off from everything until the cluster has applied its policy. */
export async function openControl(ticket: Ticket): Promise<Socket> {
  const deadline = performance.now() + FIRST_CONTACT_MS;
  while (performance.now() < deadline) {
    const socket = dialServer(ticket);
    try {
      await once(socket, 'connect', { signal: AbortSignal.timeout(ATTEMPT_MS) });
      return await identify(socket.setKeepAlive(true, KEEP_ALIVE_MS), ticket, 'control');
    } catch {
      socket.destroy();
      await sleep(100);
    }
  }
  console.error(`it could not reach the server on port ${ticket.server.port}`);
  process.exit(1);
}

/** Joins a connection within the pod to a new channel. Data, ends and failures pass in both directions. */
export async function bridge(inside: Socket, ticket: Ticket, channel: ChannelName): Promise<void> {
  inside.on('error', () => inside.destroy());
  const outside = await openChannel(ticket, channel).catch(() => undefined);
  if (!outside || inside.destroyed) {
    inside.destroy();
    outside?.destroy();
    return;
  }
  forward(inside, outside);
  forward(outside, inside);
}

function forward(from: Socket, to: Socket): void {
  from.once('close', () => (from.readableEnded ? to.destroySoon() : to.destroy())).pipe(to);
}

function dialServer({ server }: Ticket): Socket {
  return connect({ ...server, noDelay: true, allowHalfOpen: true });
}
