import { z } from 'zod';
import { itemSchema, toolCallOf } from './codex-items.ts';
import type { Failure, HarnessEvent, HarnessResult, RunReader, TokenCounts } from './harness.ts';
import {
  exitedEarly,
  keyRejected,
  MAX_LINE_LENGTH,
  mcpServerFailed,
  OUT_OF_TURNS,
  parseLines,
  sumTokens,
  tokenCount,
} from './reading.ts';

/** The Responses API counts cached tokens as input too. Here each token has one kind. */
const usageSchema = z
  .object({
    input_tokens: tokenCount,
    output_tokens: tokenCount,
    input_tokens_details: z.object({ cached_tokens: tokenCount, cache_write_tokens: tokenCount }).nullish(),
  })
  .transform(({ input_tokens, output_tokens, input_tokens_details: details }): TokenCounts => {
    const { cached_tokens = 0, cache_write_tokens = 0 } = details ?? {};
    return {
      input_tokens: Math.max(0, input_tokens - cached_tokens - cache_write_tokens),
      output_tokens,
      cache_read_tokens: cached_tokens,
      cache_write_tokens,
    };
  });

/** The lines of `codex exec --json` that matter here, and those that the launcher adds. */
const lineSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal(['item.started', 'item.completed']), item: itemSchema }),
  z.object({ type: z.literal('turn.failed'), error: z.object({ message: z.string() }) }),
  z.object({ type: z.literal('error'), message: z.string() }),
  z.object({ type: z.literal('tollgate.usage'), usage: usageSchema }),
  z.object({ type: z.literal(['turn.completed', 'tollgate.max_turns', 'tollgate.key_rejected']) }),
]);

const LOG_PREFIX = /^\d{4}-\S+Z +[A-Z]+ \S+: (error=)?/gm;

export class CodexReader implements RunReader {
  readonly maxReadLength = MAX_LINE_LENGTH;
  shouldStop = false;
  #failure: Failure | undefined;
  #isComplete = false;
  #output = '';
  #lastStderr = '';
  #tokens = sumTokens([]);
  readonly #callsInProgress = new Set<string>();

  read(stream: 'stdout' | 'stderr', lines: string): HarnessEvent[] {
    if (stream === 'stdout') return parseLines(lineSchema, lines).flatMap((line) => this.#take(line));
    const [, server] = /required MCP servers failed to initialize: ([\w-]+)/.exec(lines) ?? [];
    if (server) this.#failure ??= mcpServerFailed('Codex', server);
    const text = lines.replace(LOG_PREFIX, '').trimEnd();
    this.#lastStderr = text.slice(-500);
    return this.#notice(text);
  }

  finish(exitCode: number): HarnessResult {
    const failure =
      this.#failure ?? (this.#isComplete ? undefined : exitedEarly('Codex', exitCode, this.#lastStderr));
    return { output: failure ? '' : this.#output, failure, tokens: this.#tokens };
  }

  #take(line: z.output<typeof lineSchema>): HarnessEvent[] {
    switch (line.type) {
      case 'item.started':
      case 'item.completed':
        return this.#takeItem(line.item, line.type === 'item.completed');
      case 'error':
        return this.#notice(line.message);
      case 'turn.completed':
        this.#isComplete = true;
        break;
      case 'turn.failed':
        this.#failure ??= {
          code: 'harness_failed',
          message: `Codex failed: ${line.error.message.slice(0, 2000)}`,
        };
        break;
      case 'tollgate.usage':
        this.#tokens = sumTokens([this.#tokens, line.usage]);
        break;
      case 'tollgate.max_turns':
        this.#failure ??= OUT_OF_TURNS;
        break;
      case 'tollgate.key_rejected':
        this.#failure ??= keyRejected("Codex has no key that the model's API accepts.", 'OPENAI_API_KEY');
        this.shouldStop = true;
    }
    return [];
  }

  #takeItem(item: z.output<typeof itemSchema>, isDone: boolean): HarnessEvent[] {
    if (item.type === 'error') return this.#notice(item.message);
    if (item.type === 'agent_message') {
      if (!isDone) return [];
      this.#output = item.text;
      return [{ type: 'message', data: { role: 'assistant', text: item.text } }];
    }

    const { name, input, content, is_error } = toolCallOf(item);
    // Codex reports some kinds of call only when they are done, with no start before.
    const use: HarnessEvent[] = this.#callsInProgress.delete(item.id)
      ? []
      : [{ type: 'tool_use', data: { id: item.id, name, input } }];
    if (isDone) return [...use, { type: 'tool_result', data: { tool_use_id: item.id, content, is_error } }];
    this.#callsInProgress.add(item.id);
    return use;
  }

  /** Once the cause of a failure is known, Codex's own account of it adds only noise. */
  #notice(text: string): HarnessEvent[] {
    return this.#failure ? [] : [{ type: 'message', data: { role: 'system', text } }];
  }
}
