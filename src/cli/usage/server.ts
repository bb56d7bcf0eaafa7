import { Argument, type Command } from 'commander';
import { wholeNumber } from '../arguments.ts';
import { lazy, withDataDir, withJson } from './shared.ts';

const backupCommands = lazy(() => import('../commands/backup.ts'));
const harnessCommands = lazy(() => import('../commands/harness.ts'));

const CONFIG_HELP = "the operator's settings (default: tollgate.toml, here or in the data folder)";

/** The commands that run a server, and get its machine ready. */
export function addServer(program: Command): void {
  withDataDir(program, 'serve', 'serve the API and the dashboard until stopped')
    .option('--host <address>', 'the address to listen on', '127.0.0.1')
    .option('--port <number>', 'the port to listen on', wholeNumber, 4700)
    .option('--config <path>', CONFIG_HELP)
    .action(async (options) => (await import('../commands/serve.ts')).serve(options));

  const harness = program.command('harness').description('manage agent programs');
  withJson(harness, 'install <name>', "fetch a harness's tested version from npm").action(
    harnessCommands.install,
  );
  withJson(harness, 'list', 'list the harnesses').action(harnessCommands.list);

  withDataDir(program, 'doctor', 'check that this machine can run agents, and say what to fix')
    .option('--config <path>', CONFIG_HELP)
    .option('--json', 'print the checks as JSON')
    .addHelpText('after', '\nExit codes: 0 agents can run, perhaps with warnings; 1 a check failed.')
    .action(async (options) => (await import('../commands/doctor.ts')).doctor(options));

  program
    .command('schema')
    .description("print a TOML file's JSON Schema, for an editor")
    .addArgument(new Argument('<file>', 'which').choices(['environment.toml', 'tollgate.toml']))
    .action(async (file) => (await import('../commands/init.ts')).schema(file));
}

/** The commands that work on the data itself, and not through a server. */
export function addBackup(program: Command): void {
  const withConfig = (usage: string, description: string): Command =>
    withJson(program, usage, description).option(
      '--config <path>',
      "the operator's settings (default: tollgate.toml in the data folder)",
    );
  withConfig('backup <file>', 'save the database and the volumes in one file, while servers run').action(
    backupCommands.backup,
  );
  withConfig('restore <file>', 'fill a new data folder, on SQLite or PostgreSQL, from a backup')
    .option('--master-key <path>', "the master.key that the backup's server had")
    .action(backupCommands.restoreBackup);

  const masterKey = program.command('master-key').description('manage the key that encrypts secrets');
  withJson(masterKey, 'rotate', 'encrypt everything again under a new key; stop the servers first')
    .addHelpText(
      'after',
      '\nIf the key is in TOLLGATE_MASTER_KEY, give the new one in TOLLGATE_NEW_MASTER_KEY.',
    )
    .action(backupCommands.rotate);
}
