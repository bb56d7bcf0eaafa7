import { once } from 'node:events';
import type { IncomingMessage } from 'node:http';
import type { Socket } from 'node:net';
import { SECOND } from '../base/clock.ts';
import type { TollgateError } from '../base/errors.ts';
import type { Endpoint } from '../base/hosts.ts';
import { answerAndClose } from './refusals.ts';

/** In some protocols, such as MySQL's and SMTP, the server speaks first. Their clients would wait for ever. */
const TIME_TO_SPEAK_MS = 5 * SECOND;
const LONGEST_METHOD = 16;

/** A CONNECT that is yet to be answered. */
export interface Connect {
  client: Socket;
  endpoint: Endpoint;
  /** The sandbox's driver sent it, for a program that connected straight to the host and so expects no answer. */
  isDirect: boolean;
  accept(): void;
  refuse(error: TollgateError): void;
}

export function connectOf({ headers }: IncomingMessage, client: Socket, endpoint: Endpoint): Connect {
  const isDirect = 'tollgate-direct' in headers;
  return {
    client,
    endpoint,
    isDirect,
    accept() {
      if (!isDirect) client.write('HTTP/1.1 200 Connection Established\r\n\r\n');
    },
    refuse(error) {
      if (isDirect) client.destroy();
      else answerAndClose(client, error);
    },
  };
}

/**
 * They stay unread. Null if the client left without a word, and empty if it seems to wait for the server's. A silent
 * connection to one of `httpPorts` is only a spare, such as Go and browsers keep.
 */
export async function firstBytesOf(
  { client, endpoint, isDirect }: Connect,
  httpPorts: Set<number>,
): Promise<Buffer | null> {
  while (client.readableLength === 0) {
    const signal =
      isDirect && !httpPorts.has(endpoint.port) ? AbortSignal.timeout(TIME_TO_SPEAK_MS) : undefined;
    await once(client, 'readable', { signal }).catch(() => {});
    if (!signal?.aborted || client.destroyed) break;
    if (!httpPorts.has(endpoint.port)) return Buffer.alloc(0);
  }
  const bytes: Buffer | null = client.read();
  if (bytes) client.unshift(bytes);
  return bytes;
}

/** Whether the bytes begin with a method, or part of one. */
export function mayBeHttp(opening: Buffer): boolean {
  return /^[A-Z_-]+( |$)/.test(opening.toString('latin1', 0, LONGEST_METHOD));
}
