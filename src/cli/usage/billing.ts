import { type Command, Option } from 'commander';
import { amount, wholeNumber } from '../arguments.ts';
import { lazy, withJson, withWorkspace } from './shared.ts';

const billingCommands = lazy(() => import('../commands/billing.ts'));
const clientCommands = lazy(() => import('../commands/clients.ts'));
const tenancyCommands = lazy(() => import('../commands/tenancy.ts'));

export function addBilling(program: Command): void {
  withJson(program, 'usage', 'add up tool calls and tokens')
    .option('--days <count>', 'how far back, up to 90', wholeNumber, 30)
    .addOption(
      new Option('--by <what>', 'one row for each')
        .choices(['day', 'environment', 'toolkit', 'person'])
        .default('day'),
    )
    .action(billingCommands.usage);

  const billing = program.command('billing').description('look at the ledger, and add credit');
  withWorkspace(billing, 'balance', 'show credits less charges').action(billingCommands.balance);
  withWorkspace(billing, 'transactions', 'list the newest credits and charges')
    .option('--limit <count>', 'how many', wholeNumber, 20)
    .action(billingCommands.transactions);
  withWorkspace(billing, 'credit', 'add credit; needs an operator key')
    .argument('<usd>', 'how many dollars', amount)
    .option('--description <text>', 'what the ledger says about it')
    .action(billingCommands.credit);
  withWorkspace(
    billing,
    'correct',
    'correct a credit or a charge with a further entry; needs an operator key',
  )
    .argument('<id>', 'the transaction')
    .argument('<usd>', 'what it should have been; 0 cancels it', amount)
    .option('--description <text>', 'what the ledger says about it')
    .action(billingCommands.correct);

  const keys = program.command('keys').description("manage the workspace's API keys");
  withWorkspace(keys, 'create <name>', 'make a key, and print it once')
    .addOption(
      new Option('--kind <kind>', 'what it may do')
        .choices(['member', 'admin', 'operator'])
        .default('member'),
    )
    .option('--person <email>', "whose it is (default: a member's own, or else nobody's)")
    .action(tenancyCommands.createKey);
  withWorkspace(keys, 'list', 'list the keys, without their values')
    .option('--of-sessions', 'those that the proxy holds for sessions')
    .option('--issued-by <id>', 'only those that this key issued, itself or through others')
    .option('--person <email>', "only this person's")
    .action(tenancyCommands.listKeys);
  withWorkspace(keys, 'revoke <id>', 'revoke a key')
    .option('--with-issued', 'also revoke the keys that it issued, without asking')
    .action(tenancyCommands.revokeKey);

  const clients = program.command('clients').description('see and revoke connected MCP clients');
  withJson(clients, 'list', "list your clients, or for an admin everyone's").action(
    clientCommands.listClients,
  );
  withJson(clients, 'revoke <id>', 'stop a client at once').action(clientCommands.revokeClient);

  const workspaces = program.command('workspaces').description('manage workspaces; needs an operator key');
  withJson(workspaces, 'create <name>', 'make a workspace, and print its admin key once').action(
    tenancyCommands.createWorkspace,
  );
  withJson(workspaces, 'list', 'list every workspace').action(tenancyCommands.listWorkspaces);
}
