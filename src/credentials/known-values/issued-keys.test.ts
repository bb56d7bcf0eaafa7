import { expect, test } from 'vitest';
import { reveal } from '../reveal.ts';
import { Scrubber } from '../scrubber/scrubber.ts';
import { Secret } from '../secret.ts';
import { issuedKeys, randomKey } from './issued-keys.ts';

const scrubber = new Scrubber(
  [{ secret: new Secret('npm_0123456789abcdefghij'), standIn: 'PH', name: 'the secret NPM' }],
  [issuedKeys],
);

test('a key is found by its shape, also at any place in base64', () => {
  for (let round = 0; round < 200; round++) {
    const key = reveal(randomKey());
    expect(scrubber.text(`Bearer ${key}.`)).toBe('Bearer REDACTED.');
    for (const user of ['', 'a:', 'abc:']) {
      expect(scrubber.text(btoa(user + key))).toMatch(/^.{0,6}REDACTED.{0,4}$/);
    }
  }
  expect(scrubber.namesIn(`tg_${'a'.repeat(47)} tgph_${'a'.repeat(48)} tg_YOUR_KEY`)).toEqual([]);
});

test.each([
  ['UTF-8', (text) => Buffer.from(text)],
  ['UTF-16', (text) => Buffer.from(`\ufeff${text}`, 'utf16le')],
])('a finder names what a file in %s holds, however it is split', (_, encode) => {
  const file = encode(`é=npm_0123456789abcdefghij\n${'x '.repeat(200)}"key": "${reveal(randomKey())}"`);
  const finder = scrubber.finder();
  for (const size of [1, 2, 7, 50, 64, 200, 10_000]) {
    for (let at = 0; at < file.length; at += size) finder.write(file.subarray(at, at + size));
    expect(finder.end()).toEqual(['the secret NPM', 'a Tollgate key']);
    finder.write(Buffer.from('nothing'));
    expect(finder.end()).toEqual([]);
  }
});
