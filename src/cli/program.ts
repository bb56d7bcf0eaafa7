import { Command } from 'commander';
import { VERSION } from '../base/version.ts';
import { refuseEmptyValues, rewordParserError } from './arguments.ts';
import { addAccounts } from './usage/accounts.ts';
import { addBilling } from './usage/billing.ts';
import { addCalls } from './usage/calls.ts';
import { addCompute } from './usage/compute.ts';
import { addEnvironments } from './usage/environments.ts';
import { addExamples } from './usage/examples.ts';
import { addLogin } from './usage/login.ts';
import { addPeople } from './usage/people.ts';
import { addSandbox } from './usage/sandbox.ts';
import { addSecrets } from './usage/secrets.ts';
import { addBackup, addServer } from './usage/server.ts';
import { addApprovals, addSessions } from './usage/sessions.ts';
import { withDataDir } from './usage/shared.ts';
import { addTools } from './usage/tools.ts';
import { addTriggers } from './usage/triggers.ts';

const GROUPS: Record<string, ((program: Command) => void)[]> = {
  'Get started:': [addFirstSteps, addLogin],
  'Run agents:': [addSandbox, addSessions, addApprovals, addEnvironments, addSecrets],
  'Apps and tools:': [addAccounts, addTools],
  'Automation:': [addTriggers],
  'Training and serving:': [addCompute],
  'Workspace:': [addPeople, addCalls, addBilling],
  'Server:': [addServer, addBackup],
};

export function createProgram(): Command {
  const program = new Command('tollgate')
    .description('Run agents in a sandbox that holds no credential, behind one metered gate to your apps.')
    .version(VERSION)
    .exitOverride()
    .enablePositionalOptions()
    .configureHelp({
      subcommandTerm: (command) =>
        command.parent?.parent ? command.usage().replace(/^(\[options\])?/, command.name()) : command.name(),
    })
    .configureOutput({ outputError: (message, write) => write(rewordParserError(message)) })
    .hook('preAction', (_program, command) => refuseEmptyValues(command));
  for (const [heading, adders] of Object.entries(GROUPS)) {
    program.commandsGroup(heading);
    for (const add of adders) add(program);
  }
  addExamples(program);
  program.commandsGroup('Help:').helpCommand('help [command]', "show a command's options and examples");
  return program;
}

function addFirstSteps(program: Command): void {
  program
    .command('demo')
    .description('watch a scripted agent do the whole job, offline')
    .action(async () => (await import('./demo/demo.ts')).demo());
  withDataDir(program, 'init', 'write an environment.toml that works for the project in this folder').action(
    async (options) => (await import('./commands/init.ts')).init(options),
  );
  withDataDir(program, 'open', 'open the dashboard in a browser, signed in')
    .option('--no-browser', 'only print the link')
    .action(async (options) => (await import('./commands/open.ts')).open(options));
}
