import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { Secret } from '../secret.ts';
import { Scrubber } from './scrubber.ts';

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
  'sk%252Freal%252Bvalue%2520%25220123%2522',
  'sk/real\\u002Bvalue \\u00220123\\u0022',
  'sk/real+value &quot;0123&quot;',
  'sk/real&#43;value &#34;0123&#34;',
  'sk&#x2F;real+value &quot;0123&quot;',
])('replaces the form %s', (form) => {
  expect(scrubber.text(`é ${form} and ${form}.`)).toBe('é PH and PH.');
});

test.each(['', 'a:', 'ab:', 'abc:'])('replaces the value inside base64, after "%s"', (user) => {
  expect(scrubber.text(btoa(`${user}${VALUE}:x`))).toMatch(/^.{0,6}PH.{0,7}$/);
});

test.each([
  ['c2VjcmV0LWtleQ==', 'c2VjcmV0LWtleQ\\u003d\\u003d'],
  ['c2VjcmV0LWtleQ==', 'c2VjcmV0LWtleQ&#x3D;&#x3D;'],
  ['pass(word)!', 'pass%28word%29%21'],
  ['is?it?me?', encodeURIComponent(btoa('is?it?me?'))],
])('replaces %s when it is written %s', (value, form) => {
  expect(new Scrubber([{ secret: new Secret(value), standIn: 'PH' }]).text(form)).toBe('PH');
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

const chunksFrom = (value, chunks) => {
  const scrubbing = new Scrubber([{ secret: new Secret(value), standIn: 'PH' }]).begin();
  return [...chunks.map((chunk) => scrubbing.write(Buffer.from(chunk))), scrubbing.end()].map(String);
};

test('holds back only the last word, or the last line if a secret is more than a word', () => {
  const chunks = ['data: one\n\n', 'data: {"a":1}', 'some wo', 'rds'];
  expect(chunksFrom('sk-0123456789', chunks)).toEqual([
    'data: one\n\n',
    'data: {"a":1}',
    'some ',
    '',
    'words',
  ]);
  expect(chunksFrom(VALUE, chunks)).toEqual(['data: one\n\n', '', '', '', 'data: {"a":1}some words']);
  expect(chunksFrom('sk-0123456789', ['x'.repeat(100)])).toEqual(['x'.repeat(36), 'x'.repeat(64)]);
});

test('where its chunks end does not tell whether a guess at the start of a secret is right', async () => {
  const key = fc.stringMatching(/^[\w-]{24}$/);
  await fc.assert(
    fc.property(key, key, fc.integer({ min: 1, max: 23 }), fc.string(), (value, other, length, before) => {
      const guess = [before + value.slice(0, length), '\n'];
      expect(chunksFrom(value, guess)).toEqual(chunksFrom(other, guess));
    }),
    { seed: 1, numRuns: 200 },
  );
});
