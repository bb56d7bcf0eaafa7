import type { Cipher } from '../../base/cipher.ts';
import { fit } from '../../base/fit.ts';
import { readJson } from '../../base/json.ts';
import type { Parts } from '../../base/parts.ts';
import type { ToolCallRow } from './rows.ts';

interface StoredArguments {
  arguments: unknown;
  /** They were too long. Short fields are whole, and each long one ends in a mark such as `[cut: 90 more characters]`. */
  isCut: boolean;
}

/** `scrubbed` has no secret left in it. Cutting first could split one, which would then not be found. */
export function sealArguments(
  { cipher, limits }: Parts<'cipher' | 'limits'>,
  callId: string,
  scrubbed: unknown = {},
): string {
  const kept = fit(scrubbed, limits.recorded_argument_chars);
  const stored: StoredArguments = { arguments: kept, isCut: kept !== scrubbed };
  return cipher.seal(JSON.stringify(stored), `tool_calls/${callId}`);
}

/** Undefined once they have passed their retention. */
export function argumentsOf(
  cipher: Cipher,
  { id, sealed_arguments }: Pick<ToolCallRow, 'id' | 'sealed_arguments'>,
): StoredArguments | undefined {
  return sealed_arguments === null ? undefined : readJson(cipher.open(sealed_arguments, `tool_calls/${id}`));
}
