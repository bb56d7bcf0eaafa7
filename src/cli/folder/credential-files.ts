import { constants, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { note, someOf } from '../terminal.ts';
import type { ListedFile } from './listing.ts';

/** Key files and client settings are small. A larger file with a key in it is something else, such as a test. */
const MAX_READ_BYTES = 16_384;

const BY_NAME = [
  /^\.env([._-].*)?$|\.env$|^\.dev\.vars$/i,
  /^[._]netrc$|^\.(git-credentials|pgpass|vault-token|htpasswd)$/,
  /\.(p12|pfx|jks|keystore|kdbx|tfstate(\.backup)?)$/i,
];
const TEMPLATE = /[._-](example|sample|template|tmpl|dist|defaults|schema)([._-]|$)/i;

/** A literal value, as in `token = abcd1234`. A reference such as `$NAME` does not match. */
const VALUE = String.raw`["']?[ \t]*[=:][ \t]*["']?[\w+/.~-]{8}`;
/** In a program, a value without quotes is only a name, as in `token: pastedToken`. */
const QUOTED_VALUE = String.raw`["']?[ \t]*[=:][ \t]*["'][\w+/.~-]{8}`;
const PROGRAM = String.raw`.*\.([cm]?[jt]sx?|py|rb|go|rs|java|kt|cs|php|swift)$`;
const BY_CONTENT: [name: RegExp, content: RegExp][] = [
  [
    /./,
    /-----BEGIN [A-Z0-9 ]*PRIVATE KEY( BLOCK)?-----(\\[rn]|\s|[\w-]+: [^\\\r\n]*(?=[\\\r\n]))+[A-Za-z0-9+/]{40}|^PuTTY-User-Key-File-|^AGE-SECRET-KEY-1/m,
  ],
  [
    /^\.(npmrc|yarnrc\.yml|pypirc|envrc|my\.cnf|s3cfg)$/,
    new RegExp(`(auth|token|secret|password|key)${VALUE}`, 'i'),
  ],
  [/^credentials|^client_secret/i, new RegExp(`(token|secret|password|key)${QUOTED_VALUE}`, 'i')],
  [
    new RegExp(
      String.raw`^(credentials|client_secret)(?!${PROGRAM})|^auth\.json$|^secrets?\.(json|toml|ya?ml)$`,
      'i',
    ),
    new RegExp(`(token|secret|password|key)${VALUE}`, 'i'),
  ],
  [/^(kube)?config(\.json|\.ya?ml)?$/, new RegExp(`("auth|client-key-data)${VALUE}`)],
];

/** The files to copy. A file with credentials is kept only if git tracks it, or the user names it with `option`. */
export function withoutCredentials(
  folder: string,
  listed: ListedFile[],
  included: ListedFile[],
  option: '--include' | '--file',
): ListedFile[] {
  const chosen = new Set(included.map(({ path }) => path));
  const all = new Map([...included, ...listed].map((file) => [file.path, file]));
  const suspects = [...all.values()].filter(({ path, size, linkedFile }) =>
    [path, linkedFile].some((one) => one && holdsCredentials(folder, { path: one, size })),
  );
  const {
    included: named = [],
    tracked = [],
    leftOut = [],
  } = Object.groupBy(suspects, ({ path, isTracked }) =>
    chosen.has(path) ? 'included' : isTracked ? 'tracked' : 'leftOut',
  );

  const listOf = (files: ListedFile[]): string => someOf(files.map(({ path }) => path));
  if (leftOut.length > 0) {
    note(`Leaving out what seems to hold credentials: ${listOf(leftOut)}. To copy one, pass ${option} PATH.`);
  }
  if (tracked.length > 0)
    note(`Copying what seems to hold credentials, since git tracks it: ${listOf(tracked)}.`);
  if (named.length > 0) note(`Copying what seems to hold credentials, as you asked: ${listOf(named)}.`);
  for (const { path } of leftOut) all.delete(path);
  return [...all.values()];
}

export function holdsCredentials(folder: string, { path, size }: Pick<ListedFile, 'path' | 'size'>): boolean {
  const name = basename(path);
  if (size === 0) return false;
  if (BY_NAME.some((pattern) => pattern.test(name)) && !TEMPLATE.test(name)) return true;
  const content = size <= MAX_READ_BYTES ? textOf(join(folder, path)) : '';
  return BY_CONTENT.some(([names, pattern]) => names.test(name) && pattern.test(content));
}

/** Empty for a link, whose target is not copied, and for an unreadable file, which stops the copy later. */
function textOf(path: string): string {
  try {
    return readFileSync(path, { encoding: 'latin1', flag: constants.O_RDONLY | constants.O_NOFOLLOW });
  } catch {
    return '';
  }
}
