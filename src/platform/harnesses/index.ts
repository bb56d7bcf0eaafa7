import { claudeCode } from './claude-code.ts';
import { codex } from './codex.ts';
import { commandHarness } from './command.ts';
import type { Harness } from './harness.ts';

export const HARNESS_NAMES = ['claude-code', 'codex', 'command'] as const;

export type HarnessName = (typeof HARNESS_NAMES)[number];

export const HARNESSES: Record<HarnessName, Harness> = {
  'claude-code': claudeCode,
  codex,
  command: commandHarness,
};
