import type { Command } from 'commander';
import { lazy, withJson } from './shared.ts';

const loginCommands = lazy(() => import('../commands/login.ts'));

export function addLogin(program: Command): void {
  program
    .command('login [url]')
    .description("sign in to a team's server through a browser, and use it from then on")
    .option('--no-browser', 'only print the link')
    .action(loginCommands.login);
  program
    .command('logout')
    .description('revoke the key of the login, and forget it')
    .action(loginCommands.logout);
  withJson(program, 'whoami', 'show which server commands act on, and as whom').action(loginCommands.whoami);
}
