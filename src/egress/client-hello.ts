import type { ByteReader } from './sockets.ts';

// https://www.rfc-editor.org/rfc/rfc8446#section-4.1.2
export const TLS_HANDSHAKE_RECORD = 0x16;
const RECORD_HEAD = 5;
const HANDSHAKE_HEAD = 4;
const VERSION_AND_RANDOM = 34;
const SERVER_NAME = 0;

/**
 * The server names in a connection's TLS ClientHello, which stays unread. Empty if the connection is not TLS, and
 * undefined if the ClientHello is malformed or not whole in its first record.
 */
export async function serverNamesOf(reader: ByteReader): Promise<string[] | undefined> {
  if ((await reader.peek(1))[0] !== TLS_HANDSHAKE_RECORD) return [];
  try {
    const record = await reader.peek(RECORD_HEAD + (await reader.peek(RECORD_HEAD)).readUInt16BE(3));
    const hello = record.subarray(RECORD_HEAD);
    return hello.readUIntBE(1, 3) === hello.length - HANDSHAKE_HEAD ? namesIn(hello) : undefined;
  } catch (error) {
    if (error instanceof RangeError) return undefined;
    throw error;
  }
}

function namesIn(hello: Buffer): string[] {
  let at = HANDSHAKE_HEAD + VERSION_AND_RANDOM;
  // The session id, the cipher suites and the compression methods, each after its length.
  for (const lengthBytes of [1, 2, 1]) at += lengthBytes + hello.readUIntBE(at, lengthBytes);
  const names: string[] = [];
  for (at += 2; at < hello.length; ) {
    const end = at + 4 + hello.readUInt16BE(at + 2);
    // The name follows the extension's type and length, and the list's length and the name's type and length.
    if (hello.readUInt16BE(at) === SERVER_NAME) names.push(hello.toString('latin1', at + 9, end));
    at = end;
  }
  return names;
}
