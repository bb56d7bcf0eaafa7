import { anyAcpAgent } from './acp/any-agent.ts';
import { gemini } from './acp/gemini.ts';
import { opencode } from './acp/opencode.ts';
import { claudeCode } from './claude-code.ts';
import { codex } from './codex.ts';
import { commandHarness } from './command.ts';
import type { Harness } from './harness.ts';

export const HARNESS_NAMES = ['claude-code', 'codex', 'gemini', 'opencode', 'acp', 'command'] as const;

export type HarnessName = (typeof HARNESS_NAMES)[number];

export const HARNESSES: Record<HarnessName, Harness> = {
  'claude-code': claudeCode,
  codex,
  gemini,
  opencode,
  acp: anyAcpAgent,
  command: commandHarness,
};
