import { globSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import config from '../../.dependency-cruiser.js';

const root = join(import.meta.dirname, '../..');
const sources = globSync('src/**/*.ts', { cwd: root, exclude: ['**/*.test.ts'] }).map((file) => ({
  file,
  text: readFileSync(join(root, file), 'utf8'),
}));

const capturesOf = (text, pattern) => Array.from(text.matchAll(pattern), ([, captured]) => captured);

const declaredIn = new Map(
  sources.flatMap(({ file, text }) =>
    capturesOf(text, /interface AllParts \{(.*?)^ *\}/gms)
      .flatMap((body) => capturesOf(body, /^ +(\w+)[:(]/gm))
      .map((part) => [part, file]),
  ),
);

function isOutOfOrder(user, owner) {
  return config.forbidden.some(
    ({ name, from, to }) =>
      name.endsWith('only from the rows below it') &&
      user.match(from.path) &&
      owner.match(to.path) &&
      !owner.match(to.pathNot),
  );
}

// A part is named without an import, so dependency-cruiser cannot see who uses it.
test('a subject names only its own parts and those of the subjects below it', () => {
  expect(isOutOfOrder('src/engine/catalog/catalogs.ts', declaredIn.get('sessions'))).toBe(true);
  const upward = sources.flatMap(({ file, text }) =>
    capturesOf(text, /\bParts<([^>]*)>/g)
      .flatMap((names) => capturesOf(names, /'(\w+)'/g))
      .filter((part) => isOutOfOrder(file, declaredIn.get(part)))
      .map((part) => `${file} uses ${part}`),
  );
  expect(upward).toEqual([]);
});

test('only server/ takes all of the parts', () => {
  const takers = sources.filter(({ text }) =>
    /(?<!interface |keyof |Pick<)\bAllParts[,)>;\n]/.test(text.replace(/^import [^;]*;/gm, '')),
  );
  expect(new Set(takers.map(({ file }) => file.split('/')[1]))).toEqual(new Set(['server']));
});
