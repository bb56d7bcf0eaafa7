import { Argument, type Command, Option } from 'commander';
import { lazy, withWorkspace } from './shared.ts';

const peopleCommands = lazy(() => import('../commands/people.ts'));

const ROLES = ['member', 'admin'];

export function addPeople(program: Command): void {
  const people = program.command('people').description('manage who can sign in to the workspace');
  withWorkspace(people, 'add <email>', 'add a person, and print the link with which they sign in')
    .addOption(new Option('--role <role>', 'what they may do').choices(ROLES).default('member'))
    .option('--name <name>', 'their name')
    .action(peopleCommands.add);
  withWorkspace(people, 'list', 'list the people').action(peopleCommands.list);
  withWorkspace(people, 'role <email>', "change a person's role, at once")
    .addArgument(new Argument('<role>', 'the new role').choices(ROLES))
    .action(peopleCommands.role);
  withWorkspace(people, 'invite <email>', 'print a new link for a person, in place of their last').action(
    peopleCommands.invite,
  );
  withWorkspace(people, 'remove <email>', 'remove a person, and end their access and their work')
    .option('-y, --yes', 'do not ask first')
    .action(peopleCommands.remove);
}
