import type { Binding } from './bindings.ts';
import { decodeFully, mayTraverseUp } from './paths.ts';
import type { EgressRequest } from './request.ts';

/** A word may come before the value in its segment, as in Telegram's /botTOKEN. */
const BEFORE_VALUE = /^(\/[a-z]{0,8})?$/i;
const AFTER_VALUE = /^(\/|$)/;

/**
 * Whether a URL has the placeholder once, and just where the binding puts it. Anywhere else, a host could take the
 * value for a file's name or a message, and keep or publish it.
 */
export function isInItsPlace(
  { target, path }: EgressRequest,
  placeholder: string,
  binding: Binding,
): boolean {
  if (target.includes('#') || decodeFully(target).split(placeholder).length !== 2) return false;
  if (binding.query) return pairsOf(target, path).includes(`${binding.query}=${placeholder}`);
  const prefix = (binding.path ?? '').replace(/\/+$/, '');
  const [before = '', after] = path.slice(prefix.length).split(placeholder);
  return (
    binding.in_path === true &&
    after !== undefined &&
    BEFORE_VALUE.test(before) &&
    AFTER_VALUE.test(after) &&
    !mayTraverseUp(path)
  );
}

/** Whether some server could find another value than one of `placeholders` under this name in the query. */
export function hasOtherValue(
  { target, path }: EgressRequest,
  name: string,
  placeholders: string[],
): boolean {
  return pairsOf(target, path)
    .flatMap((pair) => pair.split(';'))
    .map((pair) => decodeFully(pair).split('='))
    .some(([key = '', value = '']) => loosely(key) === loosely(name) && !placeholders.includes(value));
}

function pairsOf(target: string, path: string): string[] {
  return target.slice(path.length + 1).split('&');
}

/** Frameworks ignore a name's case, or read "key[]" and " key" as "key". */
function loosely(name: string): string {
  return name.toLowerCase().replace(/\[.*|[^a-z\d]/g, '');
}
