import {
  createCipheriv,
  createDecipheriv,
  createHash,
  createHmac,
  createSecretKey,
  type Hmac,
  hash,
  type KeyObject,
  randomBytes,
} from 'node:crypto';
import { anotherMasterKey, keyIdOf } from '../base/cipher.ts';

export const MASTER_KEY_BYTES = 32;
const ALGORITHM = 'aes-256-gcm';
const TAG_BYTES = 16;
const PLACE_BYTES = 16;

/**
 * Encrypts values at rest, as `v1.KEY_ID.NONCE.TAG.CIPHERTEXT`. `place` names the row that holds the value. Its
 * hash is encrypted in front of the value, so a ciphertext that is moved to another row or workspace does not
 * open, and yet any ciphertext can be encrypted again under a new key without knowing where it belongs.
 *
 * This opens everything as text, so only server/ holds it, to start, back up and rotate. Other code gets vault.ts.
 */
export class MasterKey {
  readonly keyId: string;
  readonly #key: KeyObject;

  constructor(masterKey: Buffer) {
    this.#key = createSecretKey(masterKey);
    this.keyId = createHash('sha256').update('tollgate key id').update(masterKey).digest('hex').slice(0, 8);
  }

  /**
   * A key for what is handed out and presented again, and never stored. Rotation must void such ciphertexts, or it
   * would also renew a forgery that the holder of a leaked key had left in a prompt.
   */
  forTransit(): MasterKey {
    return new MasterKey(this.#keyFor('in transit'));
  }

  /** What each of this key's ciphertexts begins with. */
  get #prefix(): string {
    return `v1.${this.keyId}.`;
  }

  seal(text: string, place: string): string {
    return this.#encrypt(hashOf(place), text);
  }

  open(sealed: string, place: string): string {
    if (keyIdOf(sealed) !== this.keyId) throw anotherMasterKey();
    const { placeHash, text } = this.#decrypt(sealed);
    if (!placeHash.equals(hashOf(place))) throw new Error('An encrypted value is not where it belongs');
    return text;
  }

  /** Encrypts each of this key's ciphertexts in `text` under `next` instead, nested ciphertexts included. */
  reseal(text: string, next: MasterKey): string {
    if (!text.includes(this.#prefix)) return text;
    const heads = new RegExp(`${RegExp.escape(this.#prefix)}[\\w-]{16}\\.[\\w-]{22}\\.`, 'g');
    // The end is searched for, since matching megabytes with `+` can overflow the stack.
    const ends = /[^\w-]|$/g;
    let [resealed, doneUpTo] = ['', 0];
    for (const { index: start, 0: head } of text.matchAll(heads)) {
      if (start < doneUpTo) continue;
      ends.lastIndex = start + head.length;
      const end = ends.exec(text)?.index ?? text.length;
      resealed += text.slice(doneUpTo, start) + this.#resealOne(text.slice(start, end), next);
      doneUpTo = end;
    }
    return resealed + text.slice(doneUpTo);
  }

  #resealOne(sealed: string, next: MasterKey): string {
    let opened: Opened;
    try {
      opened = this.#decrypt(sealed);
    } catch {
      // Anyone can type text that looks like a ciphertext, and that must not prevent a rotation.
      return sealed;
    }
    return next.#encrypt(opened.placeHash, this.reseal(opened.text, next));
  }

  /** Proves that a file was written by someone who had this key. */
  signer(purpose: string): Hmac {
    return createHmac('sha256', this.#keyFor(purpose));
  }

  #keyFor(purpose: string): Buffer {
    return createHmac('sha256', this.#key).update(purpose).digest();
  }

  #encrypt(placeHash: Buffer, text: string): string {
    const nonce = randomBytes(12);
    const cipher = createCipheriv(ALGORITHM, this.#key, nonce);
    const ciphertext = Buffer.concat([cipher.update(placeHash), cipher.update(text, 'utf8'), cipher.final()]);
    return (
      this.#prefix +
      [nonce, cipher.getAuthTag(), ciphertext].map((part) => part.toString('base64url')).join('.')
    );
  }

  #decrypt(sealed: string): Opened {
    const [, , nonce = '', tag = '', ciphertext = ''] = sealed.split('.');
    const decipher = createDecipheriv(ALGORITHM, this.#key, Buffer.from(nonce, 'base64url'), {
      authTagLength: TAG_BYTES,
    });
    decipher.setAuthTag(Buffer.from(tag, 'base64url'));
    const bytes = Buffer.concat([decipher.update(ciphertext, 'base64url'), decipher.final()]);
    return { placeHash: bytes.subarray(0, PLACE_BYTES), text: bytes.toString('utf8', PLACE_BYTES) };
  }
}

interface Opened {
  placeHash: Buffer;
  text: string;
}

function hashOf(place: string): Buffer {
  return hash('sha256', place, 'buffer').subarray(0, PLACE_BYTES);
}
