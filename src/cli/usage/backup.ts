import type { Command } from 'commander';
import { lazy, withJson } from './shared.ts';

const commands = lazy(() => import('../commands/backup.ts'));

/** The commands that work on the data itself, and not through a server. */
export function addBackup(program: Command): void {
  const withConfig = (usage: string, description: string): Command =>
    withJson(program, usage, description).option(
      '--config <path>',
      "the operator's settings (default: tollgate.toml in the data folder)",
    );
  withConfig('backup <file>', 'save the database and the volumes in one file, while servers run').action(
    commands.backup,
  );
  withConfig('restore <file>', 'fill a new data folder, on SQLite or PostgreSQL, from a backup')
    .option('--master-key <path>', "the master.key that the backup's server had")
    .action(commands.restoreBackup);

  const masterKey = program.command('master-key').description('manage the key that encrypts secrets');
  withJson(masterKey, 'rotate', 'encrypt everything again under a new key; stop the servers first')
    .addHelpText(
      'after',
      '\nIf the key is in TOLLGATE_MASTER_KEY, give the new one in TOLLGATE_NEW_MASTER_KEY.',
    )
    .action(commands.rotate);
}
