import {
  createCipheriv,
  createDecipheriv,
  createHash,
  createSecretKey,
  type KeyObject,
  randomBytes,
} from 'node:crypto';
import { TollgateError } from './errors.ts';
import { Secret } from './secret.ts';

export const MASTER_KEY_BYTES = 32;
const ALGORITHM = 'aes-256-gcm';
const TAG_BYTES = 16;

/**
 * Encrypts values at rest, as `v1.KEY_ID.NONCE.TAG.CIPHERTEXT`. `place` names the row that holds the value and
 * is authenticated with it, so a ciphertext that is moved to another row or workspace does not open.
 */
export class Vault {
  readonly #key: KeyObject;
  readonly #keyId: string;

  constructor(masterKey: Buffer) {
    this.#key = createSecretKey(masterKey);
    this.#keyId = createHash('sha256').update('tollgate key id').update(masterKey).digest('hex').slice(0, 8);
  }

  seal(secret: Secret, place: string): string {
    const nonce = randomBytes(12);
    const cipher = createCipheriv(ALGORITHM, this.#key, nonce).setAAD(Buffer.from(place));
    const ciphertext = Buffer.concat([cipher.update(secret.reveal(), 'utf8'), cipher.final()]);
    const parts = [nonce, cipher.getAuthTag(), ciphertext].map((part) => part.toString('base64url'));
    return ['v1', this.#keyId, ...parts].join('.');
  }

  open(sealed: string, place: string): Secret {
    const [, keyId, nonce = '', tag = '', ciphertext = ''] = sealed.split('.');
    if (keyId !== this.#keyId) {
      throw new TollgateError(
        'cannot_start',
        'This data was encrypted with another master key. Restore its master.key, or set TOLLGATE_MASTER_KEY to it.',
      );
    }
    const decipher = createDecipheriv(ALGORITHM, this.#key, Buffer.from(nonce, 'base64url'), {
      authTagLength: TAG_BYTES,
    });
    decipher.setAAD(Buffer.from(place)).setAuthTag(Buffer.from(tag, 'base64url'));
    return new Secret(Buffer.concat([decipher.update(ciphertext, 'base64url'), decipher.final()]).toString());
  }
}
