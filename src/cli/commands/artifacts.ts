import { mkdir, open, readdir } from 'node:fs/promises';
import { parse, resolve } from 'node:path';
import { codeOf, messageOf } from '../../base/errors.ts';
import { formatBytes } from '../../base/limits.ts';
import type { GlobalOptions } from '../connection.ts';
import { CliError, EXIT } from '../exit.ts';
import { unpackFolder } from '../folder/unpack.ts';
import { counted, note, plain, print } from '../terminal.ts';
import { type ListOptions, printList, withCompute } from './compute.ts';

export async function createDataset(path: string, options: GlobalOptions & { name?: string }): Promise<void> {
  if (path === '-' && !options.name) throw new CliError('Standard input has no name. Give one with --name.');
  await using file =
    path === '-'
      ? undefined
      : await open(path).catch((error) => {
          throw new CliError(`${path} cannot be read (${codeOf(error)}). Check the path.`);
        });
  if ((await file?.stat())?.isDirectory()) throw new CliError(`${path} is a folder. Give a JSONL file.`);
  const { id, name, num_rows } = await withCompute(options, (compute) =>
    compute.uploadDataset(options.name ?? parse(path).name, file?.createReadStream() ?? process.stdin),
  );
  print(plain(`Created ${id} (${name}), with ${counted(num_rows, 'row')}.`));
}

export async function listDatasets(options: ListOptions): Promise<void> {
  printList(
    await withCompute(options, (compute) => compute.list('datasets', options.limit)),
    options,
    {
      ID: ({ id }) => id,
      NAME: ({ name }) => name,
      ROWS: ({ num_rows }) => num_rows,
      SIZE: ({ size_bytes }) => formatBytes(size_bytes),
      CREATED: ({ created_at }) => created_at,
    },
    'No datasets yet. Upload one with: tollgate datasets create FILE.jsonl',
  );
}

export async function listModels(options: ListOptions): Promise<void> {
  printList(
    await withCompute(options, (compute) => compute.list('models', options.limit)),
    options,
    {
      ID: ({ id }) => id,
      NAME: ({ name }) => name,
      FILES: ({ num_files }) => num_files,
      SIZE: ({ size_bytes }) => formatBytes(size_bytes),
      CREATED: ({ created_at }) => created_at,
    },
    'No models yet. A training job makes one: tollgate jobs create --help',
  );
}

export function downloadModel(idOrName: string, options: GlobalOptions & { to?: string }): Promise<void> {
  return withCompute(options, async (compute) => {
    const { id } = await compute.get('models', idOrName);
    const folder = resolve(options.to ?? id);
    await mkdir(folder, { recursive: true }).catch((error) => {
      throw new CliError(`${folder} cannot be made (${codeOf(error)}). Choose another folder with --to.`);
    });
    if ((await readdir(folder)).length > 0)
      throw new CliError(`${folder} is not empty. Choose another with --to.`);

    await using archive = await compute.downloadModel(id);
    const { fileCount, skipped } = await unpackFolder(archive, folder).catch((error) => {
      throw new CliError(
        `Only some files reached ${folder} (${messageOf(error)}). Download it again.`,
        EXIT.failed,
      );
    });
    for (const reason of skipped) note(`Skipped: ${reason}`);
    print(plain(`Downloaded ${counted(fileCount, 'file')} into ${folder}`));
  });
}
