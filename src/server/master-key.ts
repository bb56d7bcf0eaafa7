import { randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import { link, readFile, rename } from 'node:fs/promises';
import { keyIdOf } from '../base/cipher.ts';
import type { Database } from '../base/database/database.ts';
import { codeOf, TollgateError } from '../base/errors.ts';
import { savePrivately, syncFolderOf } from '../base/private-file.ts';
import { sealedAuthority } from '../credentials/certificate-authority.ts';
import { MASTER_KEY_BYTES, MasterKey } from '../credentials/encryption.ts';

/** The id of the key that encrypts the data. Undefined until a first start has finished. */
export async function keyIdOfData(db: Database, format: number): Promise<string | undefined> {
  return format > 0 ? keyIdOf((await sealedAuthority(db)) ?? '') : undefined;
}

/** Reads the key file. Without a `keyId` there is no data yet, so a missing file is created. */
export async function masterKeyFile(path: string, keyId: string | undefined): Promise<Buffer> {
  if (keyId) await finishRotation(path, keyId);
  if (!existsSync(path)) {
    if (keyId) {
      throw new TollgateError(
        'cannot_start',
        `${path} is missing, and the data needs it. Restore it, or set TOLLGATE_MASTER_KEY.`,
      );
    }
    // A hard link never replaces a file, so two first starts at once end up with the same key.
    await savePrivately(path, randomBytes(MASTER_KEY_BYTES).toString('base64'), link).catch((error) => {
      if (codeOf(error) !== 'EEXIST') throw error;
    });
  }
  return readMasterKey(path);
}

/** Where a rotation keeps the new key until its transaction has committed. */
export function pendingKeyFile(path: string): string {
  return `${path}.new`;
}

/** Moves the pending key into place if it encrypts the data. The first process to run after the commit does this. */
export async function finishRotation(path: string, keyId: string): Promise<void> {
  try {
    if (new MasterKey(await readMasterKey(pendingKeyFile(path))).keyId !== keyId) return;
    await rename(pendingKeyFile(path), path);
    await syncFolderOf(path);
  } catch (error) {
    if (codeOf(error) !== 'ENOENT') throw error;
  }
}

export async function readMasterKey(path: string): Promise<Buffer> {
  return decodeMasterKey(await readFile(path, 'utf8'), path);
}

/** The key in a variable, if that is set. */
export function masterKeyIn<Name extends string>(
  variables: Partial<Record<Name, string>>,
  name: Name,
): Buffer | undefined {
  const text = variables[name];
  return text ? decodeMasterKey(text, name) : undefined;
}

function decodeMasterKey(text: string, place: string): Buffer {
  const key = Buffer.from(text, 'base64');
  if (key.length === MASTER_KEY_BYTES) return key;
  throw new TollgateError(
    'cannot_start',
    `${place} must be ${MASTER_KEY_BYTES} bytes in base64, as from: openssl rand -base64 ${MASTER_KEY_BYTES}`,
  );
}
