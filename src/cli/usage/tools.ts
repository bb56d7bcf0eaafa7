import { type Command, Option } from 'commander';
import { collect, wholeNumber } from '../arguments.ts';
import { addImport } from './import.ts';
import { addEgress, lazy, withJson } from './shared.ts';

const toolkitCommands = lazy(() => import('../commands/toolkits.ts'));
const changeCommands = lazy(() => import('../commands/tool-changes.ts'));
const toolCommands = lazy(() => import('../commands/tools.ts'));

const KINDS = ['written', 'compiled', 'vendor_mcp', 'imported'];

const LIST_HELP = `
Kinds:
  written     its main tools were written for Tollgate
  compiled    built from the app's published description
  vendor_mcp  the vendor's own MCP server, never tried by us; its tools appear once connected
  imported    added by this workspace

Evidence:
  tested    run against a server that Tollgate's authors did not write
  checked   its requests match the vendor's own description
  compiled  only built, from a description or from documentation`;

export function addTools(program: Command): void {
  addToolkitCommands(program.command('toolkits').description('list the apps, and import your own'));
  addToolCommands(program.command('tools').description("find, inspect and run an app's tools"));
}

function addToolkitCommands(toolkits: Command): void {
  withJson(toolkits, 'list [search]', 'list toolkits, with their kind and how far their tools are proven')
    .option('--imported', 'only those that this workspace imported')
    .addOption(new Option('--kind <kind>', 'only those of one kind').choices(KINDS))
    .addHelpText('after', LIST_HELP)
    .action(toolkitCommands.list);

  addImport(toolkits);

  withJson(
    toolkits,
    'show <slug>',
    "show an app's page or, for an import, its options and what was skipped",
  ).action(toolkitCommands.show);

  withJson(
    toolkits,
    'check <app>',
    "try an app's read-only tools on your account, and report with none of its data",
  )
    .option('--personal', 'use your personal accounts, as a member always does')
    .option('--account <id>', 'an id or alias, where the app has several accounts')
    .addHelpText('after', '\nExit codes: 0 no tool failed, 1 one did, 2 it could not be run.')
    .action(toolkitCommands.check);

  addChangeCommands(toolkits);
  addEgress(toolkits, 'toolkits');

  withJson(toolkits, 'delete <slug>', "delete an imported toolkit, with every user's account for it")
    .option('-y, --yes', 'do not ask first')
    .action(toolkitCommands.remove);
}

function addChangeCommands(toolkits: Command): void {
  withJson(
    toolkits,
    'changes [slug]',
    "show the changes to MCP servers' tools that wait for an admin",
  ).action(changeCommands.changes);
  withJson(toolkits, 'accept <slug> [ids...]', 'show the changes that wait, ask, and give them to agents')
    .option('-y, --yes', 'do not ask first')
    .action(changeCommands.accept);
  withJson(toolkits, 'refresh <slug>', 'ask an MCP server for its tools now, and show what changed').action(
    changeCommands.refresh,
  );
  withJson(toolkits, 'follow <slug>', "let an MCP server's changes reach agents without a review")
    .option('--off', 'have them wait for an admin again')
    .option('-y, --yes', 'do not ask, even if changes are waiting')
    .action(changeCommands.follow);
}

function addToolCommands(tools: Command): void {
  withJson(tools, 'search [words...]', 'find tools by what you want to do')
    .option('--toolkit <slug>', 'only in this toolkit; repeat for several', collect)
    .option('--limit <count>', 'how many to show', wholeNumber, 10)
    .action(toolCommands.search);

  withJson(tools, 'show <slug>', 'show what a tool does and takes').action(toolCommands.show);

  withJson(tools, 'run <slug> [arguments...]', "run a tool as the workspace's account, or as your own")
    .option('--personal', 'use your personal accounts, as a member always does')
    .option('--account <id>', 'an id or alias, where the app has several accounts')
    .addHelpText('after', '\nExit codes: 0 it succeeded, 1 it failed, 2 it could not be run.')
    .action(toolCommands.run);
}
