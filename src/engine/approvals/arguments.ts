import type { Cipher } from '../../base/cipher.ts';
import { isJsonObject, readJson } from '../../base/json.ts';
import type { ApprovalRow } from './rows.ts';

// Arguments can be as private as a mail, so they are stored encrypted.

export function sealArguments(cipher: Cipher, approvalId: string, args: unknown): string {
  return cipher.seal(JSON.stringify(args), `approvals/${approvalId}`);
}

export function argumentsOf(cipher: Cipher, { id, sealed_arguments }: ApprovalRow): unknown {
  return readJson(cipher.open(sealed_arguments, `approvals/${id}`));
}

/** The same for the same arguments, in whatever order their keys come. */
export function canonical(value: unknown): string {
  return JSON.stringify(value, (_key, each) =>
    isJsonObject(each) ? Object.fromEntries(Object.entries(each).sort(([a], [b]) => (a < b ? -1 : 1))) : each,
  );
}
