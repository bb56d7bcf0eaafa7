import { z } from 'zod';
import { readJson } from '../../base/json.ts';
import type { Failure, TokenCounts } from './harness.ts';
import { UNREADABLE_SETUP } from './launchers/options.ts';

/** A line can hold an image. */
export const MAX_LINE_LENGTH = 16_000_000;

export const tokenCount = z.int().min(0).max(1e10).catch(0);

export const contentParts = z.array(z.object({ type: z.string(), text: z.string().optional() }));

export const OUT_OF_TURNS: Failure = {
  code: 'max_turns',
  message:
    'The run used all of its turns. Continue the session, or raise max_turns in the environment and start a new session.',
};

/** Leaves out each line that does not fit the schema. */
export function parseLines<Line>(schema: z.ZodType<Line>, lines: string): Line[] {
  return lines.split('\n').flatMap((text) => {
    try {
      return text.startsWith('{') ? (schema.safeParse(readJson(text)).data ?? []) : [];
    } catch {
      return [];
    }
  });
}

export function partsAsText(parts: z.output<typeof contentParts>): string {
  return parts.map((part) => part.text ?? `[${part.type}]`).join('\n');
}

export function tokensBy(countOf: (kind: keyof TokenCounts) => number): TokenCounts {
  return {
    input_tokens: countOf('input_tokens'),
    output_tokens: countOf('output_tokens'),
    cache_read_tokens: countOf('cache_read_tokens'),
    cache_write_tokens: countOf('cache_write_tokens'),
  };
}

export function sumTokens(all: TokenCounts[]): TokenCounts {
  return tokensBy((kind) => all.reduce((sum, tokens) => sum + tokens[kind], 0));
}

export function keyRejected(cause: string, variable: string): Failure {
  return {
    code: 'model_key_rejected',
    message: `${cause} If the environment does not list ${variable} under secrets, add it there and start a new session. Otherwise set a valid one, which this session gets at once: tollgate secrets set ${variable}`,
  };
}

/** For a harness that ended with no result. */
export function exitedEarly(harness: string, exitCode: number, lastStderr: string): Failure {
  if (exitCode === UNREADABLE_SETUP) return { code: 'agent_setup_unreadable', message: lastStderr.trim() };
  const message = `${harness} exited with code ${exitCode} and no result. ${lastStderr}`;
  return { code: 'harness_failed', message: message.trim() };
}

export function mcpServerFailed(harness: string, mcpServer: string): Failure {
  return {
    code: 'mcp_server_failed',
    message: `${harness} could not connect to the MCP server "${mcpServer}".`,
    mcpServer,
  };
}
