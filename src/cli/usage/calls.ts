import { type Command, Option } from 'commander';
import { wholeNumber } from '../arguments.ts';
import { lazy, withDataDir, withJson } from './shared.ts';

const callCommands = lazy(() => import('../commands/calls.ts'));
const historyCommands = lazy(() => import('../commands/history.ts'));

export function addCalls(program: Command): void {
  withDataDir(program, 'calls', 'list who called which app tool, or show one call in full')
    .argument('[id]', "one call, such as the log_id that Composio's SDK gives")
    .option('--person <address>', 'made by this person')
    .option('--app <toolkit>', 'to this app, such as github')
    .option('--tool <slug>', 'of this tool')
    .option('--target <name>', 'aimed at this repository, channel, address or the like')
    .option('--unknown-target', 'writes that could not say where they went, such as raw GraphQL')
    .option('--writes', 'leave out tools that only read')
    .option('--session <id>', 'made in this session')
    .option('--account <id>', 'made through this account')
    .option('--user <id>', "made for this user_id of Composio's API")
    .addOption(
      new Option('--outcome <outcome>', 'that ended so').choices([
        'succeeded',
        'failed',
        'refused',
        'unknown',
      ]),
    )
    .option('--since <time>', 'today, yesterday, 30m, 2h, 7d, a date, or a date and time')
    .option('--until <time>', 'the same; a day is included whole')
    .option('--limit <count>', 'how many (default: 50 in a table, and all in JSON or CSV)', wholeNumber)
    .addOption(new Option('--follow', 'go on, and print each call as it ends').conflicts('until'))
    .option('--json', 'print each call as a line of JSON')
    .addOption(new Option('--csv', 'print CSV, for a spreadsheet').conflicts('json'))
    .action(callCommands.calls);

  withJson(program, 'history', 'list who changed environments, secrets, accounts, keys and people')
    .argument('[name]', 'only the changes to the thing with this name or id')
    .addOption(
      new Option('--type <type>', 'only the changes to such things').choices([
        'environment',
        'secret',
        'account',
        'auth_config',
        'key',
        'client',
        'person',
      ]),
    )
    .option('--person <address>', 'only those that this person made')
    .option('--limit <count>', 'how many', wholeNumber, 50)
    .action(historyCommands.history);
}
