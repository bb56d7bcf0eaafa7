import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { limitsSchema } from '../../../base/limits.ts';
import { JsonlReader } from './jsonl.ts';

async function read(chunks, limits = {}) {
  const reader = new JsonlReader(limitsSchema.parse(limits));
  const text = (await Array.fromAsync(reader.clean(chunks.map((chunk) => Buffer.from(chunk))))).join('');
  return { text, rows: reader.rows, bytes: reader.bytes };
}

test('a BOM, CRLF, blank lines and any split into chunks give the same rows', async () => {
  const text = '{"a":"é 🙂"}\n{"id":12345678901234567890}\n{}\n';
  const file = Buffer.from('\ufeff{"a":"é 🙂"}\r\n\r\n  {"id":12345678901234567890} \n\t\n\ufeff{}');
  await fc.assert(
    fc.asyncProperty(fc.array(fc.nat(file.length)), async (cuts) => {
      const edges = [0, ...cuts.sort((a, b) => a - b)];
      const chunks = edges.map((start, at) => file.subarray(start, edges[at + 1]));
      expect(await read(chunks)).toEqual({ text, rows: 3, bytes: Buffer.byteLength(text) });
    }),
    { seed: 1 },
  );
});

test.each([
  ['a cut line, counting blank ones', '{}\n\n{"a":\n{}', /line 3 is not a JSON object. Check its quotes/],
  ['a JSON array', '[{"a":1},{"a":2}]', /line 1 .* JSON, not JSONL/],
  ['a pretty-printed object', '{\n  "a": 1\n}', /line 1 .* JSON, not JSONL/],
  ['a trailing comma', '{"a":1},\n{}', /line 1 .* Remove the comma/],
  ["Python's quotes", "{'a': 1}", /line 1 .* double quotes/],
  ['NaN', '{"loss": NaN}', /line 1 .* Write null/],
  ['CSV', 'prompt,completion\n', /line 1 .* must be one JSON object/],
  ['a value that is not an object', '{}\n12', /line 2 .* must be one JSON object/],
  ['bare carriage returns', '{}\r{}\r', /bare carriage return/],
  ['Latin-1', Buffer.from('{}\n{"a":"é"}', 'latin1'), /line 2 is not UTF-8/],
  ['UTF-16', Buffer.from('{}\n', 'utf16le'), /UTF-16/],
  ['nothing but blank lines', '\n\n', /no rows/],
])('refuses %s', async (_name, file, message) => {
  await expect(read([file])).rejects.toThrow(message);
});

test('refuses a line that is over the limit before its end has come', async () => {
  await expect(read(['{}\n', '{"a":"123', '456'], { request_bytes: 10 })).rejects.toThrow(
    /Line 2.*request_bytes/,
  );
});
