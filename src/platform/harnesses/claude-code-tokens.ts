import { z } from 'zod';
import type { TokenCounts } from './harness.ts';
import { sumTokens, tokenCount, tokensBy } from './reading.ts';

export const messageUsageSchema = z
  .object({
    input_tokens: tokenCount,
    output_tokens: tokenCount,
    cache_read_input_tokens: tokenCount,
    cache_creation_input_tokens: tokenCount,
  })
  .transform(
    (usage): TokenCounts => ({
      input_tokens: usage.input_tokens,
      output_tokens: usage.output_tokens,
      cache_read_tokens: usage.cache_read_input_tokens,
      cache_write_tokens: usage.cache_creation_input_tokens,
    }),
  );

export const usageByModelSchema = z
  .record(
    z.string(),
    z.object({
      inputTokens: tokenCount,
      outputTokens: tokenCount,
      cacheReadInputTokens: tokenCount,
      cacheCreationInputTokens: tokenCount,
    }),
  )
  .transform((models) =>
    sumTokens(
      Object.values(models).map((usage) => ({
        input_tokens: usage.inputTokens,
        output_tokens: usage.outputTokens,
        cache_read_tokens: usage.cacheReadInputTokens,
        cache_write_tokens: usage.cacheCreationInputTokens,
      })),
    ),
  );

/**
 * The tokens of one run. Claude Code counts them in two ways, and either can fall short: its messages leave out some
 * of a subagent's, and its total for the conversation comes only with a result, and may leave out a run that was stopped.
 */
export class TokenTally {
  readonly #before: TokenCounts;
  readonly #byMessage = new Map<string, TokenCounts>();

  /** `before` is what the conversation's earlier runs took. */
  constructor(before: TokenCounts) {
    this.#before = before;
  }

  /** A message is reported several times as it streams. */
  note(messageId: string, tokens: TokenCounts): void {
    const known = this.#byMessage.get(messageId) ?? tokens;
    this.#byMessage.set(
      messageId,
      tokensBy((kind) => Math.max(known[kind], tokens[kind])),
    );
  }

  total(ofConversation: TokenCounts | undefined): TokenCounts {
    const seen = sumTokens([...this.#byMessage.values()]);
    return tokensBy((kind) => Math.max(seen[kind], (ofConversation?.[kind] ?? 0) - this.#before[kind]));
  }
}
