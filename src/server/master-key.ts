import { randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import { link, readFile } from 'node:fs/promises';
import { MASTER_KEY_BYTES } from '../base/encryption.ts';
import { codeOf, TollgateError } from '../base/errors.ts';
import { savePrivately } from './private-file.ts';

export async function masterKeyFile(path: string, isNew: boolean): Promise<Buffer> {
  if (!existsSync(path)) {
    if (!isNew) {
      throw new TollgateError(
        'cannot_start',
        `${path} is missing, and the data beside it needs it. Restore it, or set TOLLGATE_MASTER_KEY.`,
      );
    }
    // A link does not replace, so of two first starts at once, both end up with the same key.
    await savePrivately(path, randomBytes(MASTER_KEY_BYTES).toString('base64'), link).catch((error) => {
      if (codeOf(error) !== 'EEXIST') throw error;
    });
  }
  return decodeMasterKey(await readFile(path, 'utf8'), path);
}

export function decodeMasterKey(text: string, place: string): Buffer {
  const key = Buffer.from(text, 'base64');
  if (key.length === MASTER_KEY_BYTES) return key;
  throw new TollgateError(
    'cannot_start',
    `${place} must be ${MASTER_KEY_BYTES} bytes in base64, as from: openssl rand -base64 ${MASTER_KEY_BYTES}`,
  );
}
