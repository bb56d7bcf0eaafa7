import { Argument, type Command } from 'commander';
import { lazy, withDataDir, withJson } from './shared.ts';

const commands = lazy(() => import('../commands/harness.ts'));

/** The commands that get a machine ready to run agents. */
export function addMachine(program: Command): void {
  const harness = program.command('harness').description('manage agent programs');
  withJson(harness, 'install <name>', "fetch a harness's tested version from npm").action(commands.install);
  withJson(harness, 'list', 'list the harnesses').action(commands.list);

  withDataDir(program, 'doctor', 'check that this machine can run agents, and say what to fix')
    .option('--config <path>', "the operator's settings (default: tollgate.toml, here or in the data folder)")
    .option('--json', 'print the checks as JSON')
    .addHelpText('after', '\nExit codes: 0 agents can run, perhaps with warnings; 1 a check failed.')
    .action(async (options) => (await import('../commands/doctor.ts')).doctor(options));

  program
    .command('schema')
    .description("print a TOML file's JSON Schema, for an editor")
    .addArgument(new Argument('<file>', 'which').choices(['environment.toml', 'tollgate.toml']))
    .action(async (file) => (await import('../commands/init.ts')).schema(file));
}
