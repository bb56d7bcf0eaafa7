import type { Cipher } from '../../base/cipher.ts';
import { fit } from '../../base/fit.ts';
import { type JsonObject, readJson } from '../../base/json.ts';
import type { Parts } from '../../base/parts.ts';
import { REDACTED } from '../../credentials/scrubber/values.ts';
import type { ToolCallRow } from './rows.ts';

const CREDENTIAL_NAME =
  /(password|passphrase|secret|^authorization|^cookie|(api|private|secret(_?access)?|signing)[_-]?key|(?<!(page|next|sync|continuation)_?)token)$/i;
/** Such a tool stores a value in an app, as VERCEL_ADD_ENVIRONMENT_VARIABLE does. */
const STORES_SECRETS = /SECRET|ENV(IRONMENT)?_?VAR/i;

interface StoredArguments {
  arguments: unknown;
  /** They were too long. Short fields are whole, and each long one ends in a mark such as `[cut: 90 more characters]`. */
  isCut: boolean;
}

/** `scrubbed` has no secret left in it. Cutting first could split one, which would then not be found. */
export function sealArguments(
  { cipher, limits }: Parts<'cipher' | 'limits'>,
  { id, tool }: Pick<ToolCallRow, 'id' | 'tool'>,
  scrubbed: unknown = {},
): string {
  const kept = fit(scrubbed, limits.recorded_argument_chars);
  const stored: StoredArguments = { arguments: kept, isCut: kept !== scrubbed };
  return cipher.seal(JSON.stringify(stored, maskingCredentials(tool)), `tool_calls/${id}`);
}

/** A call may hand its app a credential that Tollgate does not hold, and that only its name gives away. */
function maskingCredentials(tool: string): (this: JsonObject, key: string, value: unknown) => unknown {
  return function (key, value) {
    if (typeof value !== 'string') return value;
    // A header or a variable is often a pair, as in `{name: 'Authorization', value}`.
    const name = key === 'value' ? (this.name ?? this.key) : key;
    const isCredential = typeof name === 'string' && CREDENTIAL_NAME.test(name);
    return isCredential || (key === 'value' && STORES_SECRETS.test(tool)) ? REDACTED : value;
  };
}

/** Undefined once they have passed their retention. */
export function argumentsOf(
  cipher: Cipher,
  { id, sealed_arguments }: Pick<ToolCallRow, 'id' | 'sealed_arguments'>,
): StoredArguments | undefined {
  return sealed_arguments === null ? undefined : readJson(cipher.open(sealed_arguments, `tool_calls/${id}`));
}
