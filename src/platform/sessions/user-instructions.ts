import { z } from 'zod';
import type { Scrubber } from '../../credentials/scrubber/scrubber.ts';
import { USER_INSTRUCTIONS_UNDER_ETC } from '../harnesses/launchers/options.ts';
import type { Addition } from './additions.ts';
import { environmentOf } from './placeholders.ts';
import type { SessionRow } from './rows.ts';
import type { Change } from './store.ts';

export const userInstructions = z
  .string()
  .max(200_000)
  .optional()
  .describe(
    "The user's own CLAUDE.md or AGENTS.md. Without agent_setup.user_instructions it is dropped, and each run says so",
  );

export async function keepUserInstructions(
  change: Change,
  known: Scrubber,
  text: string | undefined,
): Promise<void> {
  if (text === undefined) return;
  const isTaken = environmentOf(change.session).agent_setup?.user_instructions;
  change.update({ user_instructions: isTaken ? known.text(text) : '' });
}

export function userInstructionsAddition({ user_instructions: text }: SessionRow): Addition {
  return text === null ? {} : { etcFiles: { [USER_INSTRUCTIONS_UNDER_ETC]: text } };
}
