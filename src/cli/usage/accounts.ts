import type { Command } from 'commander';
import { leaf } from './leaf.ts';

const load = () => import('../commands/accounts.ts');

export function addAccounts(program: Command): void {
  leaf(program, 'connect <app>', "connect an app's account, with a pasted or piped token")
    .option('--alias <name>', 'a name for the account, such as "work"')
    .action(async (app, options) => (await load()).connect(app, options));
  const accounts = program.command('accounts').description('manage connected accounts');
  leaf(accounts, 'list', 'list the connected accounts').action(async (options) =>
    (await load()).list(options),
  );
  leaf(accounts, 'disconnect <id>', "delete an account's token").action(async (id, options) =>
    (await load()).disconnect(id, options),
  );
}
