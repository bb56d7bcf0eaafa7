import { type Command, type CommandOptions, Option } from 'commander';
import { amount, collect, wholeNumber } from '../arguments.ts';

type LazyModule<Module> = {
  [Name in keyof Module]: Module[Name] extends (...args: infer Args) => unknown
    ? (...args: Args) => Promise<void>
    : never;
};

/** Stands in for a module of commands, and loads it on the first call. That keeps --help and small commands quick. */
export function lazy<Module>(load: () => Promise<Module>): LazyModule<Module> {
  return new Proxy({} as LazyModule<Module>, {
    get:
      (_, name) =>
      async (...args: unknown[]) =>
        Object(await load())[name](...args),
  });
}

/** A command that works on a data folder. */
export function withDataDir(
  parent: Command,
  usage: string,
  description: string,
  options?: CommandOptions,
): Command {
  return parent
    .command(usage, options)
    .description(description)
    .option('--data-dir <path>', "Tollgate's own folder (default: ~/.local/share/tollgate)");
}

/** A command that can print its result as JSON. */
export function withJson(...args: Parameters<typeof withDataDir>): Command {
  return withDataDir(...args).option('--json', 'print the result as JSON');
}

/** A command that an operator can also run on another workspace. */
export function withWorkspace(parent: Command, usage: string, description: string): Command {
  return withJson(parent, usage, description).option(
    '--workspace <id>',
    "another workspace than the key's own; needs an operator key",
  );
}

/** A command that works in a new session, or in the session that --session names. */
export function withSessionOptions(...args: Parameters<typeof withDataDir>): Command {
  return withAllowance(withDataDir(...args))
    .option('-f, --file <path>', 'the environment file', 'environment.toml')
    .addOption(
      new Option('-e, --environment <name>', 'use a saved environment instead of a file').conflicts('file'),
    )
    .addOption(
      new Option('-s, --session <id>', 'continue a session, with its files and conversation').conflicts([
        'file',
        'environment',
        'dir',
        'include',
      ]),
    )
    .option('--dir <path>', 'the folder to copy in', '.')
    .option('--no-copy', 'start with an empty working folder')
    .option(
      '--include <path>',
      'also copy a file or folder that git ignores, or that seems to hold credentials (repeatable)',
      collect,
    )
    .option('--no-history', "leave out the repository's commits")
    .option('-y, --yes', 'install a missing harness without asking');
}

export function withAllowance(command: Command): Command {
  return command
    .option('--cap <calls>', 'pause the session at this many tool calls', wholeNumber)
    .option('--budget <usd>', 'start nothing more once sandbox time has cost this much', amount);
}

export function addEgress(parent: Command, subject: 'sessions' | 'jobs' | 'deployments' | 'toolkits'): void {
  withDataDir(
    parent,
    subject === 'toolkits' ? 'egress <slug>' : 'egress <id>',
    'print the audit log: each request that the sandbox made',
  )
    .option('--refused', 'only those that were refused')
    .option('--json', 'print each entry as a line of JSON')
    .action(async (id, options) => (await import('../commands/egress.ts')).egress(subject, id, options));
}
