import type { ServerResponse } from 'node:http';
import type { Readable, Transform } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { createBrotliDecompress, createUnzip, createZstdDecompress } from 'node:zlib';
import type { Dispatcher } from 'undici';
import { TollgateError } from '../base/errors.ts';
import type { Scrubber } from '../base/scrubber.ts';
import type { Verdict } from './policy.ts';
import { type EgressRequest, type Header, headerList, isEndToEnd } from './request.ts';

const DECODERS = new Map<string, () => Transform>([
  ['gzip', createUnzip],
  ['x-gzip', createUnzip],
  ['deflate', createUnzip],
  ['br', createBrotliDecompress],
  ['zstd', createZstdDecompress],
]);

export interface Upstream {
  dispatcher: Dispatcher;
  origin: string;
}

/** Sends an approved request on and streams the reply back, scrubbed. Redirects are relayed, never followed. */
export async function forward(
  { dispatcher, origin }: Upstream,
  request: EgressRequest,
  { headers, scrubber }: Verdict,
  body: Readable | Buffer | null,
  response: ServerResponse,
): Promise<void> {
  const clientLeft = new AbortController();
  response.once('close', () => response.writableFinished || clientLeft.abort());
  const reply = await dispatcher.request({
    origin,
    method: request.method,
    path: request.target,
    headers: headers.flatMap(askOnlyForReadableEncodings),
    body,
    signal: clientLeft.signal,
    // A model may think for a long time. The sandbox's own time limit ends the wait.
    headersTimeout: 0,
    bodyTimeout: 0,
  });

  const replyHeaders = headerList(reply.headers).filter(isEndToEnd);
  const hasBody =
    request.method !== 'HEAD' &&
    ![204, 304].includes(reply.statusCode) &&
    reply.headers['content-length'] !== '0';
  if (scrubber.isEmpty || !hasBody) {
    sendHead(response, reply.statusCode, replyHeaders, scrubber);
    return pipeline(reply.body, response);
  }

  // A secret cannot be found in compressed bytes, and replacing one changes the length.
  const decoders = decodersFor(replyHeaders, reply.body);
  const plainHeaders = replyHeaders.filter(
    ([name]) => name !== 'content-encoding' && name !== 'content-length',
  );
  sendHead(response, reply.statusCode, plainHeaders, scrubber);
  const plain = decoders.reduce<Readable>((source, decoder) => source.compose(decoder), reply.body);
  return pipeline(plain, (source) => scrubber.stream(source), response);
}

function sendHead(response: ServerResponse, status: number, headers: Header[], scrubber: Scrubber): void {
  response.writeHead(
    status,
    headers.flat().map((text) => scrubber.text(text, 'latin1')),
  );
  // Sends the head now, as the bytes that it is. flushHeaders would encode it as UTF-8.
  response.write('', 'latin1');
}

function askOnlyForReadableEncodings([name, value]: Header): Header {
  if (name !== 'accept-encoding') return [name, value];
  const readable = value.split(',').filter((choice) => DECODERS.has(choice.split(';', 1)[0]?.trim() ?? ''));
  return [name, readable.join(',').trim() || 'identity'];
}

function decodersFor(headers: Header[], body: Dispatcher.ResponseData['body']): Transform[] {
  const encodings = headers
    .flatMap(([name, value]) => (name === 'content-encoding' ? value.toLowerCase().split(',') : []))
    .map((encoding) => encoding.trim())
    .filter((encoding) => encoding !== '' && encoding !== 'identity');
  return encodings.reverse().map((encoding) => {
    const createDecoder = DECODERS.get(encoding);
    if (createDecoder) return createDecoder();
    void body.dump();
    throw new TollgateError(
      'upstream_unreachable',
      'The reply has a Content-Encoding that the proxy cannot check for secrets. Ask for gzip, br, zstd or identity.',
    );
  });
}
