import { existsSync } from 'node:fs';
import { mkdir, readdir, writeFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { codeOf, messageOf } from '../../base/errors.ts';
import { type GlobalOptions, withClient } from '../connection.ts';
import { CliError, EXIT } from '../exit.ts';
import { unpackFolder } from '../folder/unpack.ts';
import { withProgress } from '../progress.ts';
import { counted, note, plain, print } from '../terminal.ts';

/** It ignores itself, so that the next run does not copy an earlier one's files in. */
const DEFAULT_PARENT = '.tollgate';

export function files(
  id: string,
  { to, force, ...options }: GlobalOptions & { to?: string; force?: boolean },
): Promise<void> {
  return withClient(options, async (client) => {
    const session = await client.sessions.get(id);
    const folder = resolve(to ?? join(DEFAULT_PARENT, session.id));
    const existing = existsSync(folder) ? await readdir(folder).catch(unwritable(folder)) : [];
    if (existing.length > 0 && !force) {
      throw new CliError(
        `${folder} is not empty. Choose another folder with --to, or write over its files with --force.`,
      );
    }

    await using archive = await client.sessions.getFiles(id);
    await mkdir(folder, { recursive: true }).catch(unwritable(folder));
    if (!to) await writeFile(join(DEFAULT_PARENT, '.gitignore'), '*\n');
    const { fileCount, skipped } = await withProgress('Fetching the working folder.', () =>
      unpackFolder(archive, folder),
    ).catch((error) => {
      throw new CliError(
        `Only some files reached ${folder} (${messageOf(error)}). Fetch them again before you end the session.`,
        EXIT.failed,
      );
    });
    for (const reason of skipped) note(`Skipped: ${reason}`);
    print(plain(`Fetched ${counted(fileCount, 'file')} into ${folder}`));
  });
}

function unwritable(folder: string): (error: unknown) => never {
  return (error) => {
    throw new CliError(
      `${folder} is not a folder that can be written (${codeOf(error)}). Choose another with --to.`,
    );
  };
}
