import { ShapeCounter } from '../documents.ts';
import { TollgateError } from '../errors.ts';
import type { Limits } from '../limits.ts';
import { currentReplyClaim } from '../reply-memory.ts';
import { decodeInPieces, slicesOfBytes } from './pieces.ts';
import { jsonInPieces } from './read.ts';

/** Deeper than any API's data. Writing JSON takes time by the square of its depth, and then overflows the stack. */
const MAX_DEPTH = 256;
/** Parsed, a value takes 16 bytes or more however short its text, so a reply may grow to four times its limit. */
const BYTES_PER_VALUE = 4;
/** A list or an object takes as much as three values. */
const EXTRA_PER_CONTAINER = 2;

/** Undefined unless an app's reply is JSON of a sane depth. */
export async function jsonInReply(bytes: Buffer, { app_reply_bytes, json_values }: Limits): Promise<unknown> {
  const start = bytes.toString('latin1', 0, 64).trimStart();
  if (!/^([[{"\d-]|true|false|null|.{0,4}$)/.test(start)) return undefined;
  const max = {
    depth: MAX_DEPTH,
    values: Math.max(json_values, Math.floor(app_reply_bytes / BYTES_PER_VALUE)),
  };
  const shape = new ShapeCounter(max);
  for await (const slice of slicesOfBytes(bytes)) if (!shape.measure(slice)) break;
  if (shape.depth > max.depth) return undefined;
  const values = shape.values + EXTRA_PER_CONTAINER * shape.containers;
  if (values <= max.values) {
    await currentReplyClaim()?.takeParsingTurn(bytes.length, values);
    return jsonInPieces(bytes);
  }
  // Too many commas in something other than a list or an object, such as a long CSV file, only mean that it is text.
  if (!/^([[{]|$)/.test(start)) return undefined;
  throw new TollgateError(
    'request_too_large',
    `The app answered with more than ${max.values} values, where a list or an object counts as three. Ask for less, or have the operator raise limits.app_reply_bytes.`,
  );
}

/** Null if the body is empty, and text unless it is JSON of a sane depth. */
export async function parseBody(bytes: Buffer, limits: Limits): Promise<unknown> {
  const json = bytes.length === 0 ? null : await jsonInReply(bytes, limits);
  return json === undefined ? decodeInPieces(bytes) : json;
}
