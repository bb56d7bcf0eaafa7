/** Servers differ in how often they decode a path. No legitimate path is encoded more often than this. */
const MAX_DECODINGS = 4;

/** Undoes percent-encoding, however many layers of it there are, up to MAX_DECODINGS. */
export function decodeFully(text: string): string {
  let decoded = text;
  for (let pass = 0; pass < MAX_DECODINGS && decoded.includes('%'); pass++) {
    decoded = decoded.replace(/%([0-9a-f]{2})/gi, (_, hex) => String.fromCharCode(Number.parseInt(hex, 16)));
  }
  return decoded;
}

/** Whether `path` is `prefix` or lies below it, by whole segments and exactly as written. */
export function isUnder(path: string, prefix: string): boolean {
  return path === prefix || path.startsWith(`${prefix}/`);
}

/** Whether some server could read `path` as going up a level, and so out of the prefix that it begins with. */
export function mayTraverseUp(path: string): boolean {
  const decoded = decodeFully(path);
  return (
    /%[0-9a-f]{2}/i.test(decoded) ||
    decoded.split(/[/\\]/).some((segment) => /^\.\.($|[\s;?#\0])/.test(segment))
  );
}

/** `path` as the most forgiving router would read it, with no final slash. */
export function normalizeLoosely(path: string): string {
  const segments = decodeFully(path.replace(/#.*/, '')).toLowerCase().split(/[/\\]/);
  return segments
    .map((segment) => segment.replace(/[;?#\0].*/s, '').trim())
    .filter((segment) => segment !== '' && segment !== '.')
    .map((segment) => `/${segment}`)
    .join('');
}
