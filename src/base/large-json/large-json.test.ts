import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { scrubBytesInPieces, scrubInPieces } from '../../credentials/scrubber/in-pieces.ts';
import { Scrubber } from '../../credentials/scrubber/scrubber.ts';
import { Secret } from '../../credentials/secret.ts';
import { jsonIn, readJson } from '../json.ts';
import { PIECE_SIZE } from './pieces.ts';
import { jsonInPieces, readInPieces } from './read.ts';
import { writeInPieces } from './write.ts';

const LONG = 'é😀"\\\n\u0001,]}日'.repeat(PIECE_SIZE / 8);
const MANY = Array.from({ length: PIECE_SIZE / 10 }, (_, id) => ({ id, ok: true }));
const written = async (value) => (await Array.fromAsync(writeInPieces(value))).join('');
const escaped = (json) =>
  json.replace(/[^\0-~]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);

const { large } = fc.letrec((tie) => ({
  part: fc.oneof({ maxDepth: 2 }, fc.jsonValue(), fc.constantFrom(LONG, MANY), tie('large')),
  large: fc.oneof(
    fc.array(tie('part'), { maxLength: 3 }),
    fc.dictionary(fc.constantFrom('a', '__proto__', '7', '"{', LONG), tie('part'), { maxKeys: 3 }),
  ),
}));

test('in pieces, JSON is read and written as it is at once', async () => {
  await fc.assert(
    fc.asyncProperty(large, fc.boolean(), fc.nat(9), async (value, isPlain, padding) => {
      const json = JSON.stringify(value);
      const sent = ' '.repeat(padding) + (isPlain ? json : escaped(JSON.stringify(value, null, 1)));
      expect((await written(await readInPieces(Buffer.from(sent)))) === json).toBe(true);
    }),
    { seed: 1, numRuns: 25 },
  );
});

test('what is not JSON stays so, wherever it is divided', async () => {
  const [text, list] = [JSON.stringify(LONG), JSON.stringify(MANY)];
  const blank = ' '.repeat(PIECE_SIZE + 1);
  const cases = [
    ...[
      `[${text},]`,
      `[,${text}]`,
      `[${text} 1]`,
      `[1 ${list}]`,
      `[${list}${list}]`,
      `[${list},,1]`,
      `[${list}}`,
    ],
    ...[`{${list}:1}`, `{${text}}`, `{"a"${text}}`, `{"a":${list}:1}`, `${list},1`, `${list}]`, `[${list}`],
    ...[text.slice(0, -1), `${text.slice(0, -1)}\n"`, `${text.slice(0, -1)}\\u12"`, blank, `[${blank},]`],
    ...[`[${blank}]`, `{${blank}}`, `${blank}1`, `{"a":1,"a":${text},"a":2}`, `[1,${blank}2]`],
  ];
  for (const [at, json] of cases.entries()) {
    const isSame = JSON.stringify(await jsonInPieces(Buffer.from(json))) === JSON.stringify(jsonIn(json));
    expect(isSame, `case ${at}`).toBe(true);
  }
});

test('long numbers keep their digits, and undefined is left out', async () => {
  const json = `[${'1234567890123456789,0.10000000000000000001,'.repeat(5000)}1]`;
  expect((await written(await readInPieces(Buffer.from(json)))) === json).toBe(true);
  const sparse = { a: undefined, b: LONG, c: undefined, d: [undefined, LONG], e: new Date(0) };
  expect((await written(sparse)) === JSON.stringify(sparse)).toBe(true);
});

test('an object of very many fields keeps them all, and the last of two with one name', async () => {
  const json = `{${Array.from({ length: 12_000 }, (_, at) => `"key ${at % 11_000}":${at}`)}}`;
  expect((await written(await readInPieces(Buffer.from(json)))) === JSON.stringify(readJson(json))).toBe(
    true,
  );
});

test('other work goes on while a large value is read, scrubbed and written', async () => {
  const scrubber = new Scrubber([{ secret: new Secret('the-secret'), standIn: 'X' }]);
  const value = { deep: [[{ list: Array(10).fill(MANY).flat() }]] };
  for (const work of [
    () => readInPieces(Buffer.from(JSON.stringify(value))),
    () => scrubInPieces(scrubber, value),
    () => written(value),
  ]) {
    let [turns, isDone] = [0, false];
    const count = () => isDone || setImmediate(count, turns++);
    count();
    await work();
    isDone = true;
    expect(turns).toBeGreaterThan(15);
  }
});

test('a secret is found across the pieces of a text, in keys, and in bytes', async () => {
  const scrubber = new Scrubber([{ secret: new Secret('the-secret'), standIn: 'X' }]);
  const text = `${' '.repeat(PIECE_SIZE - 4)}the-secret é`;
  const value = readJson(JSON.stringify({ 'the-secret': MANY, list: [...MANY, 'the-secret', text], MANY }));
  const clean = await scrubInPieces(scrubber, value);
  expect(JSON.stringify(clean) === JSON.stringify(value).replaceAll('the-secret', 'X')).toBe(true);
  expect(clean.MANY).toBe(value.MANY);
  expect(String(await scrubBytesInPieces(scrubber, Buffer.from(text))).trim()).toBe('X é');
});
