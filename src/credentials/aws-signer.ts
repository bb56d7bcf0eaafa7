import { createHash, createHmac } from 'node:crypto';
import type { SignatureV4 } from '@smithy/signature-v4';
import { awsPartsOf } from './aws.ts';
import { reveal } from './reveal.ts';
import type { Secret } from './secret.ts';

export type AwsSigner = Pick<SignatureV4, 'sign'>;

/** What it signs gets the real key id and session token. */
export async function awsSigner(
  value: Secret,
  options: { service: string; region: string; uriEscapePath: boolean },
): Promise<AwsSigner> {
  const { SignatureV4 } = await import('@smithy/signature-v4');
  const [accessKeyId = '', secretAccessKey = '', sessionToken] = awsPartsOf(value).map(reveal);
  const credentials = { accessKeyId, secretAccessKey, ...(sessionToken && { sessionToken }) };
  return new SignatureV4({ ...options, credentials, sha256: Sha256, applyChecksum: false });
}

/** Node's hash, in the form that the signer takes. */
class Sha256 {
  readonly #hash: { update(data: Uint8Array): unknown; digest(): Buffer };

  constructor(key?: unknown) {
    this.#hash = key ? createHmac('sha256', key as Uint8Array) : createHash('sha256');
  }

  update(data: Uint8Array): void {
    this.#hash.update(data);
  }

  async digest(): Promise<Uint8Array> {
    return this.#hash.digest();
  }
}
