import { mkdir, open, readdir } from 'node:fs/promises';
import { parse, resolve } from 'node:path';
import { codeOf, messageOf } from '../../base/errors.ts';
import { formatBytes } from '../../base/limits.ts';
import { type GlobalOptions, withClient } from '../connection.ts';
import { CliError, EXIT, unreadable } from '../exit.ts';
import { counted, note, plain, print, withProgress } from '../terminal.ts';
import { unpackFolder } from '../work/unpack.ts';
import { type ListOptions, type OutputOptions, report, reportList } from './output.ts';

export async function createDataset(path: string, options: OutputOptions & { name?: string }): Promise<void> {
  if (path === '-' && !options.name) throw new CliError('Standard input has no name. Give one with --name.');
  await using file = path === '-' ? undefined : await open(path).catch(unreadable(path));
  if ((await file?.stat())?.isDirectory()) throw new CliError(`${path} is a folder. Give a JSONL file.`);
  const dataset = {
    name: options.name ?? parse(path).name,
    jsonl: file?.createReadStream() ?? process.stdin,
  };
  await report(
    options,
    (client) => withProgress('Uploading the dataset.', () => client.datasets.create(dataset)),
    ({ id, name, num_rows }) => `Created ${id} (${name}), with ${counted(num_rows, 'row')}.`,
  );
}

export function listDatasets({ limit, ...options }: ListOptions): Promise<void> {
  return reportList(
    options,
    (client) => client.datasets.list({ limit }),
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

export function listModels({ limit, ...options }: ListOptions): Promise<void> {
  return reportList(
    options,
    (client) => client.models.list({ limit }),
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
  return withClient(options, async (client) => {
    const { id } = await client.models.get(idOrName);
    const folder = resolve(options.to ?? id);
    await mkdir(folder, { recursive: true }).catch((error) => {
      throw new CliError(`${folder} cannot be made (${codeOf(error)}). Choose another folder with --to.`);
    });
    if ((await readdir(folder)).length > 0)
      throw new CliError(`${folder} is not empty. Choose another with --to.`);

    await using archive = await client.models.download(id);
    const { fileCount, skipped } = await withProgress('Downloading the model.', () =>
      unpackFolder(archive, folder),
    ).catch((error) => {
      throw new CliError(
        `Only some files reached ${folder} (${messageOf(error)}). Download it again.`,
        EXIT.failed,
      );
    });
    for (const { path, reason } of skipped) note(`Skipped ${path}: ${reason}.`);
    print(plain(`Downloaded ${counted(fileCount, 'file')} into ${folder}`));
  });
}
