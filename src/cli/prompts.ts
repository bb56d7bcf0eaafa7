import { text } from 'node:stream/consumers';
import { confirm, isCancel, password } from '@clack/prompts';
import { CliError, EXIT } from './exit.ts';

/** From a hidden prompt, or from standard input. Never from an argument, which the shell's history would keep. */
export async function readSecret(what: string): Promise<string> {
  const value = process.stdin.isTTY
    ? answered(await password({ message: `Paste ${what}`, output: process.stderr }))
    : await text(process.stdin);
  if (value?.trim()) return value;
  throw new CliError('No value was given. Paste it at the prompt, or pipe it to standard input.');
}

/** False where there is nobody to ask. */
export async function agrees(question: string): Promise<boolean> {
  return (
    process.stdin.isTTY === true && answered(await confirm({ message: question, output: process.stderr }))
  );
}

function answered<Answer>(answer: Answer): Exclude<Answer, symbol> {
  if (isCancel(answer)) throw new CliError('Cancelled. Nothing was changed.', EXIT.cancelled);
  return answer as Exclude<Answer, symbol>;
}
