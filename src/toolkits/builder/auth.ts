import type { ApiKeyMethod } from '../../engine/toolkit/auth.ts';
import type { Tool } from '../../engine/toolkit/tool.ts';

/** A pasted key that goes in a header: by default, as `Authorization: Bearer KEY`. */
export function pastedKey(
  label: string,
  directions: string,
  header: { name: string; prefix?: string } = { name: 'authorization', prefix: 'Bearer ' },
): ApiKeyMethod {
  return { scheme: 'API_KEY', keys: [{ field: 'api_key', label, in: 'header', ...header }], directions };
}

/** Every scope that these tools need, and no other. */
export function scopesOf(tools: Tool[]): string[] {
  return [...new Set(tools.flatMap(({ scopes }) => scopes))].sort();
}
