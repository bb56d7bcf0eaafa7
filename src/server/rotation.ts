import { randomBytes } from 'node:crypto';
import { rename } from 'node:fs/promises';
import { join } from 'node:path';
import { anotherMasterKey } from '../base/cipher.ts';
import { DATA_FILES } from '../base/data-folder.ts';
import { pagesOf, updateRow } from '../base/database/any-table.ts';
import type { Database } from '../base/database/database.ts';
import { exclusively, wipeFreeSpace } from '../base/database/maintenance.ts';
import { tablesOf } from '../base/database/schema.ts';
import { messageOf, TollgateError } from '../base/errors.ts';
import { savePrivately } from '../base/private-file.ts';
import { MASTER_KEY_BYTES, MasterKey } from '../credentials/encryption.ts';
import type { Variables } from './installation.ts';
import { finishRotation, masterKeyIn, pendingKeyFile } from './master-key.ts';
import { describeData, openExisting } from './stored-data.ts';

export interface Rotation {
  keyId: string;
  /** How many rows were encrypted again: none, if the data already used the new key. */
  rows: number;
  /** Where the new key and the old one are, unless the operator keeps them in variables. */
  files?: { current: string; retired: string };
}

/**
 * Encrypts everything again under a new key, in one transaction that excludes all servers. The new key is
 * on disk before the commit, so however this is killed, the next start finds the key that encrypts the data.
 */
export async function rotateMasterKey(
  dataDir: string,
  variables: Variables & { TOLLGATE_NEW_MASTER_KEY?: string },
): Promise<Rotation> {
  const chosenKey = masterKeyIn(variables, 'TOLLGATE_NEW_MASTER_KEY');
  if (variables.TOLLGATE_MASTER_KEY && !chosenKey) {
    throw new TollgateError(
      'invalid_request',
      `The master key is in TOLLGATE_MASTER_KEY, where a new one cannot be saved. Make one with "openssl rand -base64 ${MASTER_KEY_BYTES}", store it, and give it in TOLLGATE_NEW_MASTER_KEY.`,
    );
  }
  const newKey = chosenKey ?? randomBytes(MASTER_KEY_BYTES);
  const next = new MasterKey(newKey);
  const current = join(dataDir, DATA_FILES.masterKey);

  await using db = await openExisting(dataDir, variables);
  const rotation = await exclusively(db, async (trx): Promise<Rotation> => {
    const { format, keyId, masterKey } = await describeData(trx, dataDir, variables);
    if (keyId === next.keyId) return { keyId, rows: 0 };
    const key = new MasterKey(masterKey);
    if (key.keyId !== keyId) throw anotherMasterKey();
    const done = { keyId: next.keyId, rows: await resealAll(trx, format, key, next) };
    if (variables.TOLLGATE_MASTER_KEY) return done;
    const retired = `${current}.${keyId}.old`;
    await savePrivately(retired, masterKey.toString('base64'), rename);
    await savePrivately(pendingKeyFile(current), newKey.toString('base64'), rename);
    return { ...done, files: { current, retired } };
  });
  await finishRotation(current, next.keyId);
  await wipeFreeSpace(db).catch((cause) => {
    throw new TollgateError(
      'internal_error',
      `The data is under the new key, but what the old one opens could not be wiped from the database's file (${messageOf(cause)}). Rotate again once that is fixed.`,
    );
  });
  return rotation;
}

/** Looks in every column of every table, so there is no list of encrypted columns to keep up. */
async function resealAll(trx: Database, format: number, key: MasterKey, next: MasterKey): Promise<number> {
  let count = 0;
  for (const table of await tablesOf(format)) {
    for await (const page of pagesOf(trx, table)) {
      for (const row of page) {
        const changes = Object.entries(row).flatMap(([column, value]) => {
          const resealed = typeof value === 'string' ? key.reseal(value, next) : value;
          return resealed === value ? [] : [[column, resealed] as const];
        });
        if (changes.length === 0) continue;
        await updateRow(trx, table, row, Object.fromEntries(changes));
        count++;
      }
    }
  }
  return count;
}
