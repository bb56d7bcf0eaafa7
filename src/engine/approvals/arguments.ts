import { isJsonObject, readJson } from '../../base/json.ts';
import type { Vault } from '../../credentials/encryption.ts';
import { Secret } from '../../credentials/secret.ts';
import type { ApprovalRow } from './rows.ts';

// Arguments can be as private as a mail, so they are stored encrypted.

export function sealArguments(vault: Vault, approvalId: string, args: unknown): string {
  return vault.seal(new Secret(JSON.stringify(args)), `approvals/${approvalId}`);
}

export function argumentsOf(vault: Vault, { id, sealed_arguments }: ApprovalRow): unknown {
  return readJson(vault.open(sealed_arguments, `approvals/${id}`).reveal());
}

/** The same for the same arguments, in whatever order their keys come. */
export function canonical(value: unknown): string {
  return JSON.stringify(value, (_key, part) =>
    isJsonObject(part) ? Object.fromEntries(Object.entries(part).sort(([a], [b]) => (a < b ? -1 : 1))) : part,
  );
}
