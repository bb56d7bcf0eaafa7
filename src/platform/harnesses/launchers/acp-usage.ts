import type { TokenCounts } from '../harness.ts';

export type Usage = Partial<
  Record<`${'total' | 'input' | 'output' | 'thought' | 'cachedRead' | 'cachedWrite'}Tokens`, number | null>
>;

/** Agents differ on whether input includes what was cached, and output the thoughts. The total tells. */
export function tokensOf(usage: Usage): TokenCounts {
  const count = (kind: keyof Usage): number => usage[kind] ?? 0;
  const cached = count('cachedReadTokens') + count('cachedWriteTokens');
  const thoughts = count('thoughtTokens');
  const countedApart = count('totalTokens') - count('inputTokens') - count('outputTokens');
  const areBothApart = countedApart >= cached + thoughts;
  return {
    input_tokens: count('inputTokens') - (areBothApart || countedApart === cached ? 0 : cached),
    output_tokens: count('outputTokens') + (areBothApart || countedApart === thoughts ? thoughts : 0),
    cache_read_tokens: count('cachedReadTokens'),
    cache_write_tokens: count('cachedWriteTokens'),
  };
}
