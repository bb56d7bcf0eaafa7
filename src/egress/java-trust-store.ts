import { createHash, X509Certificate } from 'node:crypto';

const MAGIC = 0xfeedfeed;
const VERSION = 2;
const TRUSTED_CERTIFICATE = 2;
/** Java's usual password, and the fixed words that the format puts after it. Neither is a secret. */
const DIGEST_START = Buffer.concat([
  Buffer.from('changeit', 'utf16le').swap16(),
  Buffer.from('Mighty Aphrodite'),
]);

/** Certificates in the JKS format, which every Java reads. Java does not read a PEM bundle. */
export function javaTrustStore(pems: string[]): Buffer {
  const entries = pems.flatMap((pem, index) => {
    const { raw } = new X509Certificate(pem);
    const createdAt = Buffer.alloc(8);
    return [int(TRUSTED_CERTIFICATE), text(`ca-${index}`), createdAt, text('X.509'), int(raw.length), raw];
  });
  const body = Buffer.concat([int(MAGIC), int(VERSION), int(pems.length), ...entries]);
  return Buffer.concat([body, createHash('sha1').update(DIGEST_START).update(body).digest()]);
}

function int(value: number, bytes = 4): Buffer {
  const buffer = Buffer.alloc(bytes);
  buffer.writeUIntBE(value, 0, bytes);
  return buffer;
}

function text(value: string): Buffer {
  return Buffer.concat([int(value.length, 2), Buffer.from(value)]);
}
