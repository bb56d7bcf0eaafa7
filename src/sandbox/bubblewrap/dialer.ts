import type { Server } from 'node:net';
import type { Duplex } from 'node:stream';
import { randomHex } from '../../base/ids.ts';
import { TIME_TO_CONNECT_MS } from '../driver.ts';
import { portUnreachable, requirePort } from '../errors.ts';
import type { SocketFolder } from './sockets.ts';

const TICKET_LENGTH = 16;

/**
 * Reaches ports on a sandbox's loopback without connecting to anything. It listens on a new socket, named by a
 * ticket, and asks the entry script to join that socket to the port. The script sends the ticket back if it cannot.
 */
export class Dialer {
  readonly #control: Duplex;
  readonly #sockets: SocketFolder;
  /** From a ticket to the function that gives its connection up. */
  readonly #waiting = new Map<string, (cause: string) => void>();

  constructor(control: Duplex, sockets: SocketFolder) {
    this.#control = control;
    this.#sockets = sockets;
    let unfinished = '';
    control.setEncoding('latin1').on('data', (text: string) => {
      const tickets = (unfinished + text).split('\n');
      unfinished = tickets.pop()?.slice(0, TICKET_LENGTH) ?? '';
      for (const ticket of tickets) this.#waiting.get(ticket)?.('nothing listens on it');
    });
    control.once('close', () => {
      for (const giveUp of this.#waiting.values()) giveUp('the sandbox has ended');
    });
  }

  async dial(port: number): Promise<Duplex> {
    requirePort(port);
    if (!this.#control.writable) throw portUnreachable(port, 'the sandbox has ended');

    const ticket = randomHex(TICKET_LENGTH);
    const { promise, resolve, reject } = Promise.withResolvers<Duplex>();
    const giveUp = (cause: string): void => reject(portUnreachable(port, cause));
    const timer = setTimeout(giveUp, TIME_TO_CONNECT_MS, 'the sandbox did not answer');
    this.#waiting.set(ticket, giveUp);

    const listening = this.#sockets.listen(ticket, resolve).then(
      (server): Server => {
        server.maxConnections = 1;
        server.once('connection', () => server.close());
        this.#control.write(`${ticket} ${port}\n`);
        return server;
      },
      () => giveUp('the sandbox has ended'),
    );
    try {
      return await promise;
    } finally {
      clearTimeout(timer);
      this.#waiting.delete(ticket);
      void listening.then((server) => server?.close());
    }
  }
}
