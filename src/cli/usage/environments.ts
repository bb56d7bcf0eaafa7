import type { Command } from 'commander';
import { lazy, withJson } from './shared.ts';

const commands = lazy(() => import('../commands/environments.ts'));
const setups = lazy(() => import('../commands/setups.ts'));

export function addEnvironments(program: Command): void {
  const env = program.command('env').description('check and manage environments');
  withFile(withJson(env, 'check', 'validate a file, and print what it grants'))
    .option('--all', 'name every tool, however many')
    .addHelpText('after', '\nExit codes: 0 it is valid, 2 it is not.')
    .action(async (file, options) => (await import('../commands/env-check.ts')).check(file, options));
  withFile(withJson(env, 'save', 'save a file as a new version, for --environment and for triggers'))
    .option('--force', 'save it even over a version that it was not made from')
    .action(commands.save);
  withJson(env, 'list', 'list the saved environments').action(commands.list);
  withJson(env, 'show <name>', 'print one as TOML').action(commands.show);
  withJson(env, 'delete <name>', 'delete one; its sessions carry on')
    .option('-y, --yes', 'do not ask, even if something depends on it')
    .action(commands.remove);

  const kept = program.command('setups').description("manage the kept results of environments' setups");
  withJson(kept, 'list', 'list the results that new sessions can start from').action(setups.list);
  withJson(kept, 'clear', 'have the next sessions run their setups again').action(setups.clear);
}

function withFile(command: Command): Command {
  return command.argument('[file]', 'the environment file', 'environment.toml');
}
