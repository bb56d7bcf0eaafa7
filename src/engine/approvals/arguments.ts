import type { Cipher } from '../../base/cipher.ts';
import { readJson } from '../../base/json.ts';
import type { ApprovalRow } from './rows.ts';

// Arguments can be as private as a mail, so they are stored encrypted.

export function sealArguments(cipher: Cipher, approvalId: string, args: unknown): string {
  return cipher.seal(JSON.stringify(args), `approvals/${approvalId}`);
}

export function argumentsOf(cipher: Cipher, { id, sealed_arguments }: ApprovalRow): unknown {
  return readJson(cipher.open(sealed_arguments, `approvals/${id}`));
}
