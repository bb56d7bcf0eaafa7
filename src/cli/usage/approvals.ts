import type { Command } from 'commander';
import { lazy, withDataDir, withJson } from './shared.ts';

const commands = lazy(() => import('../commands/approvals.ts'));

export function addApprovals(program: Command): void {
  const approvals = program.command('approvals').description('decide on tool calls that wait for a person');
  withJson(approvals, 'list', 'show each pending call, with its account and exact arguments', {
    isDefault: true,
  })
    .option('--all', 'list decided and expired ones too')
    .action(commands.list);
  withJson(approvals, 'show <id>', 'show one call whole, and whether it ran').action(commands.show);
  for (const [action, description] of [
    ['approve', 'let a call run, once'],
    ['deny', 'refuse a call'],
  ] as const) {
    withDataDir(approvals, `${action} <id>`, description)
      .option('--reason <text>', 'passed on to the agent')
      .action((id, options) => commands.decide(action, id, options));
  }
}
