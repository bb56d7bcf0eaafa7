import type { IncomingMessage } from 'node:http';
import { Readable } from 'node:stream';
import { parseJson } from '../../base/documents.ts';
import { TollgateError } from '../../base/errors.ts';
import { isContainer } from '../../base/json.ts';
import { type Limits, readBounded } from '../../base/limits.ts';
import { decoded, encodingsIn } from '../../base/outbound/encodings.ts';
import type { Header } from '../request.ts';
import type { RequestMemory } from '../request-memory.ts';

const [QUOTE, BACKSLASH, COLON] = Buffer.from('"\\:');
const DESCRIBES_BODY = /^content-(length|encoding|type)$/;

/** The body as the server will get it, decompressed, and what it says. */
export async function readMcpBody(
  message: IncomingMessage,
  limits: Limits,
  memory: RequestMemory,
): Promise<{ bytes: Buffer; json: unknown }> {
  const read = (source: AsyncIterable<Buffer>): Promise<Buffer> =>
    readBounded(memory.counted(source), 'The request', limits, 'request_bytes');
  const sent = await read(message.iterator({ destroyOnReturn: false })).finally(() => message.resume());
  const encodings = encodingsIn(message.headers);
  let bytes = sent;
  try {
    if (encodings.length > 0) bytes = await read(decoded(Readable.from([sent]), encodings, memory));
  } catch (error) {
    if (error instanceof TollgateError && error.code !== 'upstream_unreachable') throw error;
    throw unreadable('Its Content-Encoding is unknown or damaged. Send it uncompressed.');
  }
  if (bytes.length === 0) return { bytes, json: undefined };

  let json: unknown;
  try {
    json = parseJson(bytes, limits);
  } catch (error) {
    throw error instanceof TollgateError ? unreadable(error.message) : error;
  }
  // Parsers differ in which value of a repeated key they keep.
  if (countKeys(json) !== countColons(bytes)) throw unreadable('An object in it has the same key twice.');
  return { bytes, json };
}

/** Labels the body as JSON, as it was checked, so that the server cannot read it as a form or another charset. */
export function labelledAsJson(headers: Header[]): Header[] {
  return [...headers.filter(([name]) => !DESCRIBES_BODY.test(name)), ['content-type', 'application/json']];
}

export function unreadable(cause: string): TollgateError {
  return new TollgateError(
    'mcp_request_unreadable',
    `The MCP request cannot be checked against the permission rules. ${cause}`,
  );
}

function countKeys(value: unknown): number {
  if (!isContainer(value)) return 0;
  const inner = Object.values(value);
  return inner.reduce<number>((sum, each) => sum + countKeys(each), Array.isArray(value) ? 0 : inner.length);
}

function countColons(json: Buffer): number {
  let colons = 0;
  let inString = false;
  for (let at = 0; at < json.length; at++) {
    const byte = json[at];
    if (byte === QUOTE) inString = !inString;
    else if (inString) at += byte === BACKSLASH ? 1 : 0;
    else if (byte === COLON) colons++;
  }
  return colons;
}
