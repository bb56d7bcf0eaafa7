import { TollgateError } from './errors.ts';

/** The kinds of ordinary data that are kept encrypted. Every other place holds a credential. */
export const DATA_KINDS = [
  'approvals',
  'deliveries',
  'file_links',
  'imports',
  'keyed_calls',
  'late_cells',
  'links',
  'peers',
  'results',
  'sign_ins',
  'tool_calls',
  'trigger_events',
  'uploads',
] as const;

/** Names the row that holds a ciphertext. The ciphertext decrypts only at that place. */
export type DataPlace = `${(typeof DATA_KINDS)[number]}/${string}`;

/** Encrypts ordinary data, text in and text out. It cannot open a credential. */
export interface Cipher {
  seal(text: string, place: DataPlace): string;
  open(sealed: string, place: DataPlace): string;
}

export function anotherMasterKey(): TollgateError {
  return new TollgateError(
    'cannot_start',
    'This data was encrypted with another master key. Restore its master.key, or set TOLLGATE_MASTER_KEY to it.',
  );
}

export function keyIdOf(sealed: string): string | undefined {
  return sealed.split('.', 2)[1];
}
