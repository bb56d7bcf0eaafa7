import type { Cipher } from '../base/cipher.ts';
import type { DeliveryRow } from './rows.ts';

type StoredPayload = Pick<DeliveryRow, 'id' | 'body' | 'is_sealed'>;

/** Encrypted, if there is a cipher to do it with. */
export function storedPayload(id: string, payload: object, cipher: Cipher | undefined): StoredPayload {
  const json = JSON.stringify(payload);
  if (!cipher) return { id, body: json, is_sealed: 0 };
  return { id, body: cipher.seal(json, `deliveries/${id}`), is_sealed: 1 };
}

/** The JSON that is signed and sent. */
export function payloadOf(cipher: Cipher, { id, body, is_sealed }: StoredPayload): string {
  return is_sealed ? cipher.open(body, `deliveries/${id}`) : body;
}
