import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { Scrubber } from './scrubber.ts';
import { Secret } from './secret.ts';

const VALUE = 'sk/real+value "0123"';
const scrubber = new Scrubber([{ secret: new Secret(VALUE), standIn: 'PH' }]);
const streamed = async (of, chunks) => Buffer.concat(await Array.fromAsync(of.stream(chunks))).toString();

test.each([
  VALUE,
  'sk%2Freal%2Bvalue%20%220123%22',
  'sk%2Freal%2Bvalue+%220123%22',
  'sk%2freal%2bvalue%20%220123%22',
  'sk/real%2Bvalue%20%220123%22',
  'sk/real+value \\"0123\\"',
  'sk\\/real+value \\"0123\\"',
])('replaces the form %s', (form) => {
  expect(scrubber.text(`é ${form} and ${form}.`)).toBe('é PH and PH.');
});

test.each(['', 'a:', 'ab:', 'abc:'])('replaces the value inside base64, after "%s"', (user) => {
  expect(scrubber.text(btoa(`${user}${VALUE}:x`))).toMatch(/^.{0,6}PH.{0,7}$/);
});

test('gives the same result however the text is split', async () => {
  // One secret begins with the other, and both overlap themselves.
  const tricky = new Scrubber([
    { secret: new Secret('abab'), standIn: '1' },
    { secret: new Secret('ababc'), standIn: '2' },
  ]);
  const pieces = fc.array(fc.string({ unit: fc.constantFrom('a', 'b', 'ab', 'c'), maxLength: 4 }));
  await fc.assert(
    fc.asyncProperty(pieces, async (chunks) => {
      const expected = chunks.join('').replace(/ababc?/g, (match) => (match === 'abab' ? '1' : '2'));
      expect(
        await streamed(
          tricky,
          chunks.map((chunk) => Buffer.from(chunk)),
        ),
      ).toBe(expected);
    }),
    { seed: 1, numRuns: 500 },
  );
});

test('no form of any secret survives, in any text that is split anywhere', async () => {
  const forms = [
    (value) => value,
    encodeURIComponent,
    (value) => JSON.stringify({ value }),
    (value) => btoa(`git:${value}`),
    (value) => Buffer.from(`${value}:`).toString('base64url'),
  ];
  const secret = fc.string({ minLength: 12, maxLength: 40 }).map((text) => `k${text}`);
  const noise = fc.string({ unit: 'grapheme' });
  await fc.assert(
    fc.asyncProperty(
      secret,
      fc.constantFrom(...forms),
      noise,
      fc.array(fc.nat(99)),
      async (value, form, around, cuts) => {
        const of = new Scrubber([{ secret: new Secret(value), standIn: '§' }]);
        const text = `${around} ${form(value)} ${around}`;
        const ends = [0, ...cuts.toSorted((a, b) => a - b), undefined];
        const chunks = ends.slice(1).map((end, index) => Buffer.from(text).subarray(ends[index], end));
        const clean = await streamed(of, chunks);
        expect(clean).toBe(of.text(text));
        expect(clean.slice(around.length, clean.length - around.length)).toMatch(/^ .{0,10}§.{0,6} $/);
        expect(of.text(around)).toBe(around);
      },
    ),
    { seed: 1, numRuns: 500 },
  );
});

test('holds back only what could begin a secret', async () => {
  const stream = scrubber.stream([
    Buffer.from('data: one\n\n'),
    Buffer.from('data: sk/re'),
    Buffer.from('d'),
  ]);
  expect((await Array.fromAsync(stream)).map(String)).toEqual(['data: one\n\n', 'data: ', 'sk/red']);
});
