import type { Command } from 'commander';
import { collect, wholeNumber } from '../arguments.ts';
import { lazy, withJson } from './shared.ts';

const commands = lazy(() => import('../commands/secrets.ts'));

export function addSecrets(program: Command): void {
  const secrets = program.command('secrets').description('manage the secrets that agents use without seeing');
  withJson(secrets, 'set <name>', 'store or rotate a secret, from a hidden prompt or standard input')
    .option(
      '--host <host>',
      'where it may be sent; repeat for several (well-known names have their own)',
      collect,
    )
    .option('--path <prefix>', 'only under this path')
    .option('--method <method>', 'only with this HTTP method; repeat for several', collect)
    .option('--header <name>', 'the header that carries it (default: authorization)')
    .option('--query <name>', 'the query parameter that carries it, in place of a header')
    .option('--in-path', 'it is in the path, right after --path, in place of a header')
    .option('--aws', 'it is a set of AWS credentials, with which the proxy signs requests')
    .option('--service <name>', 'with --aws: only for this service; repeat for several', collect)
    .option('--region <name>', 'with --aws: only in this region; repeat for several', collect)
    .option('--allow-minting', 'with --aws: also sign calls that give the agent real credentials')
    .option(
      '--placeholder-prefix <text>',
      "how its placeholders begin, for a client that checks a key's form",
    )
    .option('--placeholder-length <count>', 'how long its placeholders are', wholeNumber)
    .action(commands.set);
  withJson(secrets, 'list', 'list secrets and their bindings').action(commands.list);
  withJson(secrets, 'delete <name>', 'delete a secret')
    .option('-y, --yes', 'do not ask, even if something depends on it')
    .action(commands.remove);
}
