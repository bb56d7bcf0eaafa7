import { reveal } from '../credentials/reveal.ts';
import type { Use } from './bound-secrets.ts';
import { unwrap } from './placeholders.ts';
import type { Header } from './request.ts';

/** Puts real values in place of the placeholders that the policy approved. Only forward.ts may call it. */
export function swap(header: Header, uses: Use[]): Header {
  const [name, value] = header;
  const here = uses.filter((use) => use.header === name);
  if (here.length === 0) return header;
  const { text, wrap } = unwrap(value);
  const real = here.reduce(
    (sofar, { secret }) => sofar.replaceAll(secret.placeholder, () => reveal(secret.value)),
    text,
  );
  return [name, real === text ? value : wrap(real)];
}

/** As `swap`, for the path and the query. Encoding keeps a value within its segment or parameter. */
export function swapInUrl(target: string, uses: Use[]): string {
  return uses.reduce((sofar, { secret, url }) => {
    if (!url) return sofar;
    const value = reveal(secret.value);
    // A path may have a colon as it is, and Telegram's keys have one.
    const isPlain = url === 'path' && /^[\w:-]+$/.test(value);
    return sofar.replace(secret.placeholder, () => (isPlain ? value : encodeURIComponent(value)));
  }, target);
}
