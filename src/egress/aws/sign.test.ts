import { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test, vi } from 'vitest';
import { joinAwsCredentials } from '../../credentials/aws.ts';
import { hide } from '../../credentials/secret.ts';
import { signedForAws } from './sign.ts';

const BLANK = '0'.repeat(64);

/** The upload of S3's manual, in "Signature calculations for trailing headers". */
function sign(pieces) {
  vi.setSystemTime('2013-05-24T00:00:00Z');
  onTestFinished(() => void vi.useRealTimers());
  const value = joinAwsCredentials({
    access_key_id: hide('AKIAIOSFODNN7EXAMPLE'),
    secret_access_key: hide('wJalrXUtnFEMI/K7MDENG/bPxRfiCYEXAMPLEKEY'),
  });
  const headers = Object.entries({
    authorization: `AWS4-HMAC-SHA256 Credential=any/20130524/us-east-1/s3/aws4_request,SignedHeaders=content-encoding;host,Signature=${BLANK}`,
    'content-encoding': 'aws-chunked',
    'x-amz-content-sha256': 'STREAMING-AWS4-HMAC-SHA256-PAYLOAD-TRAILER',
    'x-amz-decoded-content-length': '66560',
    'x-amz-storage-class': 'REDUCED_REDUNDANCY',
    'x-amz-trailer': 'x-amz-checksum-crc32c',
  });
  const path = '/examplebucket/chunkObject.txt';
  const outgoing = {
    upstream: { origin: 'https://s3.amazonaws.com:443' },
    request: { method: 'PUT', path, target: path },
    headers,
    uses: [{ secret: { value }, aws: {}, scopes: [] }],
    body: Readable.from(pieces.map((piece) => Buffer.from(piece))),
    memory: { add() {}, release() {} },
  };
  return signedForAws(outgoing, { request_bytes: 100_000 }).then(({ body }) => text(body));
}

const head = (size) => `${size.toString(16)};chunk-signature=${BLANK}\r\n`;
const BODY = `${[65536, 1024].map((size) => `${head(size)}${'a'.repeat(size)}\r\n`).join('')}${head(0)}x-amz-checksum-crc32c:sOO8/Q==\r\nx-amz-trailer-signature:${BLANK}\r\n\r\n`;

test.each([7, 1e6])(
  "signs chunks and a trailer as S3's manual does, from pieces of %i bytes",
  async (size) => {
    const signed = await sign(BODY.match(new RegExp(`.{1,${size}}`, 'gs')));
    expect(signed.replace(/(?<=signature.)\w{64}/g, BLANK)).toBe(BODY);
    expect(signed.match(/(?<=signature.)\w{8}/g)).toEqual(['b474d886', '1c1344b1', '2ca2aba2', 'd81f82fc']);
  },
);

test.each([
  [BODY.slice(0, 5000), 'not in the aws-chunked form'],
  ['plain text\n', 'not in the aws-chunked form'],
  [head(200_000), 'request_bytes'],
])('refuses a damaged body, or a chunk that is too large (%#)', async (body, problem) => {
  await expect(sign([body])).rejects.toThrow(problem);
});
