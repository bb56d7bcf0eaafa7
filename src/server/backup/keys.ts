import { existsSync } from 'node:fs';
import { readFile, rename } from 'node:fs/promises';
import { join } from 'node:path';
import { DATA_FILES } from '../../base/data-folder.ts';
import type { Database } from '../../base/database/database.ts';
import { TollgateError } from '../../base/errors.ts';
import { digest } from '../../base/ids.ts';
import { savePrivately } from '../../base/private-file.ts';
import { MasterKey } from '../../credentials/encryption.ts';
import { reveal } from '../../credentials/reveal.ts';
import { createKey } from '../../tenancy/keys.ts';
import { masterKeyIn, readMasterKey } from '../master-key.ts';
import type { BackupContext } from './context.ts';

export interface OperatorKey {
  /** The variable or the file in which the CLI finds the key. */
  place: string;
  isNew: boolean;
}

/** Finds the backup's master key. Both the key at `givenPath` and the key that a server would use must match it. */
export async function findMasterKey(
  keyId: string,
  { dataDir, variables }: BackupContext,
  givenPath: string | undefined,
): Promise<Buffer> {
  const keys = new Map<string, Buffer>();
  const inVariable = masterKeyIn(variables, 'TOLLGATE_MASTER_KEY');
  const ownPath = join(dataDir, DATA_FILES.masterKey);
  if (givenPath) keys.set(givenPath, await readMasterKey(givenPath));
  if (inVariable) keys.set('TOLLGATE_MASTER_KEY', inVariable);
  else if (existsSync(ownPath)) keys.set(ownPath, await readMasterKey(ownPath));

  const fix = `Give the key that was in use when it was made (${keyId}), with --master-key FILE or in TOLLGATE_MASTER_KEY.`;
  for (const [place, key] of keys) {
    if (new MasterKey(key).keyId === keyId) continue;
    throw new TollgateError(
      'invalid_request',
      `This backup has another master key than the one in ${place}. ${fix}`,
    );
  }
  const [key] = keys.values();
  if (key) return key;
  throw new TollgateError('invalid_request', `A backup does not hold its master key. ${fix}`);
}

/** A backup has only the hashes of keys. If the CLI has no working operator key, make one, or nobody could get in. */
export async function provideOperatorKey(
  trx: Database,
  { dataDir, variables }: BackupContext,
): Promise<OperatorKey> {
  const path = join(dataDir, DATA_FILES.operatorKey);
  const known = {
    TOLLGATE_API_KEY: variables.TOLLGATE_API_KEY,
    [path]: await readFile(path, 'utf8').catch(() => ''),
  };
  for (const [place, key = ''] of Object.entries(known)) {
    const operators = trx.selectFrom('api_keys').select('id').where('kind', '=', 'operator');
    if (await operators.where('hash', '=', digest(key.trim())).executeTakeFirst())
      return { place, isNew: false };
  }
  const first = await trx
    .selectFrom('workspaces')
    .select('id')
    .orderBy('id')
    .limit(1)
    .executeTakeFirstOrThrow();
  const { value } = await createKey(
    trx,
    { workspaceId: first.id, name: 'restore', kind: 'operator' },
    Date.now(),
  );
  await savePrivately(path, reveal(value), rename);
  return { place: path, isNew: true };
}
