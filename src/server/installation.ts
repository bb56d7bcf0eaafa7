import { existsSync } from 'node:fs';
import { mkdir, rename } from 'node:fs/promises';
import { join } from 'node:path';
import type { Clock } from '../base/clock.ts';
import { DATA_FILES } from '../base/data-folder.ts';
import { type Database, durably } from '../base/database/database.ts';
import { migrate } from '../base/database/migrate.ts';
import { openSqlite } from '../base/database/sqlite.ts';
import { Vault } from '../base/encryption.ts';
import { messageOf, TollgateError } from '../base/errors.ts';
import { Notifier } from '../base/notifier.ts';
import { Secret } from '../base/secret.ts';
import { CertificateAuthority } from '../egress/certificates.ts';
import { randomKey } from '../tenancy/keys.ts';
import { createWorkspace } from '../tenancy/workspaces.ts';
import { decodeMasterKey, masterKeyFile } from './master-key.ts';
import { savePrivately } from './private-file.ts';

const MIN_OPERATOR_KEY_LENGTH = 24;

/** The variables that the server reads. */
export type Variables = Partial<
  Record<'TOLLGATE_API_KEY' | 'TOLLGATE_MASTER_KEY' | 'TOLLGATE_DATABASE_URL', string>
>;

export interface Installation {
  db: Database;
  notifier: Notifier;
  vault: Vault;
  authority: CertificateAuthority;
  /** Set only by the start that made the operator key up. */
  newOperatorKey: Secret | undefined;
}

/** Opens a data folder. The first start fills it with a master key, a database, a CA and a workspace. */
export async function openInstallation(
  dataDir: string,
  variables: Variables,
  clock: Clock,
): Promise<Installation> {
  if (variables.TOLLGATE_DATABASE_URL) {
    throw cannotStart(
      'TOLLGATE_DATABASE_URL is set, but this version of Tollgate stores its data only in SQLite. Unset it.',
    );
  }
  const isNew = !existsSync(join(dataDir, DATA_FILES.database));
  if (isNew) operatorKeyFrom(variables);
  const givenMasterKey =
    variables.TOLLGATE_MASTER_KEY && decodeMasterKey(variables.TOLLGATE_MASTER_KEY, 'TOLLGATE_MASTER_KEY');

  let db: Database | undefined;
  try {
    await mkdir(dataDir, { recursive: true, mode: 0o700 });
    const vault = new Vault(
      givenMasterKey || (await masterKeyFile(join(dataDir, DATA_FILES.masterKey), isNew)),
    );
    db = openSqlite(join(dataDir, DATA_FILES.database));
    await migrate(db);
    const authority = await CertificateAuthority.open(db, vault);
    return {
      db,
      notifier: new Notifier(),
      vault,
      authority,
      newOperatorKey: await ensureWorkspace(db, dataDir, variables, clock),
    };
  } catch (error) {
    await db?.destroy();
    if (error instanceof TollgateError) throw error;
    throw cannotStart(
      `The data folder ${dataDir} cannot be used (${messageOf(error)}). Repair it, or choose another with --data-dir.`,
    );
  }
}

function ensureWorkspace(
  db: Database,
  dataDir: string,
  variables: Variables,
  clock: Clock,
): Promise<Secret | undefined> {
  return durably(db, async (trx) => {
    if (await trx.selectFrom('workspaces').select('id').limit(1).executeTakeFirst()) return undefined;
    const given = operatorKeyFrom(variables);
    const value = given ?? randomKey();
    // The file comes first: a workspace whose only key was lost would be of no use.
    await savePrivately(join(dataDir, DATA_FILES.operatorKey), value.reveal(), rename);
    await createWorkspace(trx, 'default', { kind: 'operator', value }, clock.now());
    return given ? undefined : value;
  });
}

function operatorKeyFrom({ TOLLGATE_API_KEY }: Variables): Secret | undefined {
  const key = TOLLGATE_API_KEY?.trim();
  if (!key) return undefined;
  if (key.length >= MIN_OPERATOR_KEY_LENGTH && /^[ -~]+$/.test(key)) return new Secret(key);
  throw cannotStart(
    `TOLLGATE_API_KEY must be ${MIN_OPERATOR_KEY_LENGTH} or more ASCII characters to become the operator key. Change it, or unset it to get a random one.`,
  );
}

function cannotStart(message: string): TollgateError {
  return new TollgateError('cannot_start', message);
}
