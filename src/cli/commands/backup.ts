import { statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { dataFolder } from '../../base/data-folder.ts';
import { backUp, type Contents } from '../../server/backup/back-up.ts';
import type { BackupContext } from '../../server/backup/context.ts';
import { restore } from '../../server/backup/restore.ts';
import { loadConfig } from '../../server/config.ts';
import { rotateMasterKey } from '../../server/rotation.ts';
import { noteUnusedLogin } from '../connection.ts';
import { CliError } from '../exit.ts';
import { findConfig } from '../find-config.ts';
import { interruptibly } from '../interrupts.ts';
import { counted, note } from '../terminal.ts';
import { type OutputOptions, printResult } from './output.ts';

interface Options extends OutputOptions {
  config?: string;
  masterKey?: string;
}

export async function backup(file: string, options: Options): Promise<void> {
  const path = pathOf(file);
  if (!statSync(dirname(path), { throwIfNoEntry: false })?.isDirectory()) {
    throw new CliError(`There is no folder ${dirname(path)}. Make it, or name another.`);
  }
  const warnings: string[] = [];
  function warn(text: string): void {
    warnings.push(text);
    note(text);
  }
  const contents = await withContext(options, (context) => backUp(path, context, warn));
  printResult(
    options,
    { file: path, ...factsOf(contents), warnings },
    `Saved ${describeContents(contents)} in ${path}.`,
  );
  if (options.json) return;
  note(
    `To restore it you need the master key (${contents.header.key_id}), which is not in it. Keep that too.`,
  );
}

export async function restoreBackup(file: string, options: Options): Promise<void> {
  const path = existingFile(file);
  const masterKeyPath = options.masterKey && existingFile(options.masterKey);
  const { operatorKey, ...contents } = await withContext(options, (context) =>
    restore(path, context, masterKeyPath),
  );
  const [dataDir, { place, isNew }] = [dataFolder(options.dataDir), operatorKey];
  const target = process.env.TOLLGATE_DATABASE_URL ? `PostgreSQL and ${dataDir}` : dataDir;
  printResult(
    options,
    { data_dir: dataDir, ...factsOf(contents), operator_key_in: place },
    `Restored ${describeContents(contents)} from ${contents.header.created_at} into ${target}.
Every API key works as before. The CLI ${isNew ? 'has a new operator key' : 'uses the one'} in ${place}.`,
  );
  if (isNew && process.env.TOLLGATE_API_KEY)
    note('TOLLGATE_API_KEY is no operator key of this backup. Unset it.');
  if (options.json) return;
  note(
    'A backup has neither tollgate.toml nor the harnesses. Stop the old server before you start this one.',
  );
}

export async function rotate(options: OutputOptions): Promise<void> {
  await noteUnusedLogin(options);
  const { keyId, rows, files } = await rotateMasterKey(dataFolder(options.dataDir), process.env).catch(
    throwOriginal,
  );
  const lines = [
    rows > 0
      ? `Encrypted ${counted(rows, 'row')} again, under the new master key (${keyId}).`
      : `The data is under that key (${keyId}) already.`,
    files &&
      `It is in ${files.current}: back it up. Earlier backups need the old one, which is in ${files.retired}.`,
    process.env.TOLLGATE_MASTER_KEY &&
      'Start the servers with it in TOLLGATE_MASTER_KEY. Earlier backups need the old one.',
  ];
  const result = {
    key_id: keyId,
    rows,
    key_file: files?.current ?? null,
    old_key_file: files?.retired ?? null,
  };
  printResult(options, result, lines.filter(Boolean).join('\n'));
}

function withContext<Result>(
  options: Options,
  work: (context: BackupContext) => Promise<Result>,
): Promise<Result> {
  return interruptibly(async (signal) => {
    await noteUnusedLogin(options);
    const dataDir = dataFolder(options.dataDir);
    const config = await loadConfig(findConfig([dataDir], options.config));
    return work({ dataDir, config, variables: process.env, signal }).catch(throwOriginal);
  });
}

/** A failure such as a lost database often breaks the clean-up too. The second error must not hide the first. */
function throwOriginal(error: unknown): never {
  if (error instanceof SuppressedError) throwOriginal(error.suppressed);
  throw error;
}

function pathOf(file: string): string {
  if (file === '-') throw new CliError('This command takes no standard input or output. Name a file.');
  return resolve(file);
}

function existingFile(file: string): string {
  const path = pathOf(file);
  if (statSync(path, { throwIfNoEntry: false })?.isFile()) return path;
  throw new CliError(`${path} is not a file. Check the name.`);
}

function describeContents({ rows, volumes }: Contents): string {
  return `${counted(rows, 'row')} and ${counted(volumes, 'volume')}`;
}

function factsOf({ header: { created_at, key_id }, rows, volumes }: Contents): object {
  return { created_at, key_id, rows, volumes };
}
