import { existsSync } from 'node:fs';
import { mkdir, rename, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Clock } from '../base/clock.ts';
import { DATA_FILES } from '../base/data-folder.ts';
import { type Database, durably } from '../base/database/database.ts';
import { formatOf, LATEST_FORMAT, lockFormat, migrate } from '../base/database/migrate.ts';
import { openDatabase } from '../base/database/open.ts';
import { openReader } from '../base/database/sqlite.ts';
import { isDiskFull, noRoomToStart, useReserve } from '../base/disk.ts';
import { codeOf, messageOf, TollgateError } from '../base/errors.ts';
import { Notifier } from '../base/notifier.ts';
import type { Parts } from '../base/parts.ts';
import { savePrivately } from '../base/private-file.ts';
import { CertificateAuthority } from '../credentials/certificate-authority.ts';
import { MasterKey } from '../credentials/encryption.ts';
import { randomKey } from '../credentials/known-values/issued-keys.ts';
import { reveal } from '../credentials/reveal.ts';
import { Secret } from '../credentials/secret.ts';
import { cipherOf, Vault } from '../credentials/vault.ts';
import { createWorkspace } from '../tenancy/workspaces.ts';
import { refuseIncompleteDatabase, refuseIncompleteFolder, unmarkCommitting } from './backup/incomplete.ts';
import { keyIdOfData, masterKeyFile, masterKeyIn } from './master-key.ts';

const MIN_OPERATOR_KEY_LENGTH = 24;

/** The variables that the server reads. */
export type Variables = Partial<
  Record<'TOLLGATE_API_KEY' | 'TOLLGATE_MASTER_KEY' | 'TOLLGATE_DATABASE_URL', string>
>;

export interface Installation extends Parts<'vault' | 'cipher' | 'transitCipher'> {
  db: Database;
  notifier: Notifier;
  keyId: string;
  /** In base64. It is used only to check that the key never enters a sandbox. */
  masterKey: Secret;
  authority: CertificateAuthority;
  /** Set only if this start generated the operator key. */
  newOperatorKey: Secret | undefined;
}

/**
 * Opens a data folder and its database. The first start makes a master key, the tables, a CA and a workspace.
 * It is all one transaction, so a start that is refused changes no data, and replicas can start together.
 */
export async function openInstallation(
  dataDir: string,
  variables: Variables,
  clock: Clock,
): Promise<Installation> {
  refuseIncompleteFolder(dataDir);
  const url = variables.TOLLGATE_DATABASE_URL;
  const pathOf = (file: keyof typeof DATA_FILES): string => join(dataDir, DATA_FILES[file]);
  if (!url && existsSync(pathOf('postgresMark'))) {
    throw cannotStart(
      `The data of ${dataDir} is in PostgreSQL. Set TOLLGATE_DATABASE_URL, or choose another folder with --data-dir.`,
    );
  }
  if (!url && !existsSync(pathOf('database'))) operatorKeyFrom(variables);
  const givenMasterKey = masterKeyIn(variables, 'TOLLGATE_MASTER_KEY');

  const makeFolder = (): Promise<unknown> => mkdir(dataDir, { recursive: true, mode: 0o700 });

  async function setUp(trx: Database, format: number): Promise<Omit<Installation, 'db' | 'notifier'>> {
    const keyId = await keyIdOfData(trx, format);
    const isNew = !keyId;
    if (isNew) await refuseIncompleteDatabase(trx);
    if (isNew) operatorKeyFrom(variables);
    if (isNew && url && existsSync(pathOf('database'))) {
      throw cannotStart(
        `${dataDir} holds an installation on SQLite, and the database of TOLLGATE_DATABASE_URL is empty. Move the data with "tollgate backup" and "tollgate restore", or choose another folder with --data-dir.`,
      );
    }
    await makeFolder();
    const key = givenMasterKey ?? (await masterKeyFile(pathOf('masterKey'), keyId));
    const masterKey = new MasterKey(key);
    const vault = new Vault(masterKey);
    if (isNew) await migrate(trx);
    // Opening the CA verifies the master key, so existing data is migrated only afterwards.
    const authority = await CertificateAuthority.open(trx, vault);
    if (format < LATEST_FORMAT) await migrate(trx);
    if (url && !existsSync(pathOf('postgresMark'))) await writeFile(pathOf('postgresMark'), '');
    const newOperatorKey = await ensureWorkspace(trx, dataDir, variables, clock);
    await unmarkCommitting(dataDir);
    return {
      keyId: masterKey.keyId,
      vault,
      cipher: cipherOf(masterKey),
      transitCipher: cipherOf(masterKey.forTransit()),
      masterKey: new Secret(key.toString('base64').replace(/=+$/, '')),
      authority,
      newOperatorKey,
    };
  }

  const hasJournal = !url && existsSync(`${pathOf('database')}-wal`);
  const notifier = new Notifier();
  let db: Database | undefined;
  let parts: Omit<Installation, 'db' | 'notifier'> | undefined;
  try {
    if (!url) await makeFolder();
    await useReserve(dataDir);
    db = await openDatabase(dataDir, url, notifier, () => parts?.keyId);
    // Most starts have nothing to write, so they take no lock.
    const isCurrent = (await formatOf(db)) === LATEST_FORMAT && (await hasWorkspace(db));
    parts = await (isCurrent
      ? setUp(db, LATEST_FORMAT)
      : durably(db, async (trx) => setUp(trx, await lockFormat(trx))));
    return { db, notifier, ...parts };
  } catch (error) {
    using _unchanged = hasJournal && codeOf(error) === 'cannot_start' ? openReader(pathOf('database')) : null;
    await db?.destroy();
    throw await startFailure(error, dataDir, Boolean(url));
  }
}

export async function startFailure(
  error: unknown,
  dataDir: string,
  isPostgres: boolean,
): Promise<TollgateError> {
  if (error instanceof TollgateError && error.code === 'cannot_start') return error;
  // SQLite reports some writes that found no room as errors of input and output.
  if (await isDiskFull(dataDir).catch(() => false)) return noRoomToStart(dataDir);
  const cause = error instanceof TollgateError ? error.cause : error;
  return cannotStart(
    isPostgres && !Object(cause).path
      ? `The database of TOLLGATE_DATABASE_URL cannot be used (${messageOf(cause)}). Give Tollgate a working database of its own, which its user owns.`
      : `The data folder ${dataDir} cannot be used (${messageOf(cause)}). Repair it, or choose another with --data-dir.`,
  );
}

async function hasWorkspace(db: Database): Promise<boolean> {
  return (await db.selectFrom('workspaces').select('id').limit(1).execute()).length > 0;
}

async function ensureWorkspace(
  trx: Database,
  dataDir: string,
  variables: Variables,
  clock: Clock,
): Promise<Secret | undefined> {
  if (await hasWorkspace(trx)) return undefined;
  const given = operatorKeyFrom(variables);
  const value = given ?? randomKey();
  // The file comes first: a workspace whose only key was lost would be of no use.
  await savePrivately(join(dataDir, DATA_FILES.operatorKey), reveal(value), rename);
  await createWorkspace(trx, 'default', { kind: 'operator', value }, clock.now());
  return given ? undefined : value;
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
