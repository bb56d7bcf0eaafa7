import type { Vault } from '../credentials/encryption.ts';
import { Secret } from '../credentials/secret.ts';
import type { DeliveryRow } from './rows.ts';

type StoredPayload = Pick<DeliveryRow, 'id' | 'body' | 'is_sealed'>;

/** Encrypted, if there is a vault to do it with. */
export function storedPayload(id: string, payload: object, vault: Vault | undefined): StoredPayload {
  const json = JSON.stringify(payload);
  if (!vault) return { id, body: json, is_sealed: 0 };
  return { id, body: vault.seal(new Secret(json), `deliveries/${id}`), is_sealed: 1 };
}

/** The JSON that is signed and sent. */
export function payloadOf(vault: Vault, { id, body, is_sealed }: StoredPayload): string {
  return is_sealed ? vault.open(body, `deliveries/${id}`).reveal() : body;
}
