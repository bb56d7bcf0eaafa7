import { reveal } from '../credentials/reveal.ts';
import type { Use } from './bound-secrets.ts';
import { unwrap } from './placeholders.ts';
import type { Header } from './request.ts';

/** Puts real values in place of the placeholders that the policy approved. Only forward.ts may call it. */
export function swap(header: Header, uses: Use[]): Header {
  const [name, value] = header;
  if (!uses.some((use) => use.header === name)) return header;
  const { text, wrap } = unwrap(value);
  const real = uses.reduce(
    (sofar, { secret }) => sofar.replaceAll(secret.placeholder, () => reveal(secret.value)),
    text,
  );
  return [name, real === text ? value : wrap(real)];
}
