import type { Command, CommandOptions } from 'commander';
import { amount, wholeNumber } from '../arguments.ts';

/** A command that works on a data folder. */
export function leaf(parent: Command, usage: string, description: string, options?: CommandOptions): Command {
  return parent
    .command(usage, options)
    .description(description)
    .option('--data-dir <path>', "Tollgate's own folder (default: ~/.local/share/tollgate)");
}

export function withAllowance(command: Command): Command {
  return command
    .option('--cap <calls>', 'pause the session at this many tool calls', wholeNumber)
    .option('--budget <usd>', 'start nothing more once sandbox time has cost this much', amount);
}
