import { existsSync } from 'node:fs';
import { mkdir, readdir, realpath } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { codeOf } from '../../base/errors.ts';
import { type GlobalOptions, withClient } from '../connection.ts';
import { CliError, EXIT } from '../exit.ts';
import { makeTollgateFolder, TOLLGATE_FOLDER } from '../folder/tollgate-folder.ts';
import { interruptibly } from '../interrupts.ts';
import { counted, plain, print, withProgress } from '../terminal.ts';
import { fetchFolder } from '../work/fetch-folder.ts';
import { printProblems, printWrites } from '../work/report.ts';
import { withWork } from '../work/session-work.ts';

export function files(
  id: string,
  { to, force, ...options }: GlobalOptions & { to?: string; force?: boolean },
): Promise<void> {
  return withClient(options, async (client) => {
    const session = await client.sessions.get(id);
    const given = resolve(to ?? join(TOLLGATE_FOLDER, session.id));
    const isEmpty = !existsSync(given) || (await readdir(given).catch(unwritable(given))).length === 0;
    if (!isEmpty && !force) {
      throw new CliError(
        `${given} is not empty. Choose another folder with --to, or merge the agent's changes into it with --force.`,
      );
    }

    const fetched = await interruptibly((signal) =>
      withProgress('Fetching the working folder.', () =>
        withWork(client, session.id, signal, async (work) => {
          await mkdir(given, { recursive: true }).catch(unwritable(given));
          if (!to) makeTollgateFolder('.');
          return fetchFolder(work, await realpath(given), isEmpty);
        }),
      ),
    );
    print(plain(`Fetched ${counted(fetched.writes.length + fetched.copiedCount, 'file')} into ${given}`));
    printWrites(fetched);
    for (const { path, name } of fetched.refs) print(plain(`Commits are at ${name}${path && ` in ${path}`}`));
    printProblems(fetched);
    if (fetched.conflicts.length > 0) process.exitCode = EXIT.failed;
  });
}

function unwritable(folder: string): (error: unknown) => never {
  return (error) => {
    throw new CliError(
      `${folder} is not a folder that can be written (${codeOf(error)}). Choose another with --to.`,
    );
  };
}
