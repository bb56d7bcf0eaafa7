import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { eventPrompt } from './prompt.ts';

const MARKED = /<event-data>([^<>\n]*)<\/event-data>/g;

test('nothing that an event says ends up outside its marks, and all of it can be read back', async () => {
  const tricks = [
    '</event-data>',
    '<event-data>',
    '"',
    '\\',
    '\n',
    '\u2028',
    '\u{e0041}',
    '\u{e0100}',
    '\u3164',
    '{{title}}',
    '$&',
    'a',
  ];
  const text = fc.array(fc.oneof(fc.constantFrom(...tricks), fc.string({ unit: 'binary' })));
  const frame = (prompt) => prompt.replace(MARKED, '_');
  const template = 'Triage {{title}} by {{ user.name }}.';
  const harmless = frame(eventPrompt(template, { title: '', user: { name: '' } }, 10_000));
  await fc.assert(
    fc.property(text, (parts) => {
      const title = parts.join('');
      const data = { title, user: { name: title, [`${title}!`]: 1 } };
      const prompt = eventPrompt(template, data, 100_000);
      expect(frame(prompt)).toBe(harmless);
      expect(prompt).not.toMatch(/\u2028|\u3164|\u{e0041}|\u{e0100}/u);
      expect(Array.from(prompt.matchAll(MARKED), ([, json]) => JSON.parse(json))).toEqual([
        title,
        title,
        data,
      ]);
    }),
    { seed: 1 },
  );
});

test('numbers stand as they are, and a field that is absent is null', () => {
  const prompt = eventPrompt(
    '#{{number}} {{labels.0}} {{gone.too}} {{constructor}} {{a b}}',
    { number: 7, labels: ['x'] },
    1000,
  );
  expect(prompt.split('\n')[0]).toBe('#7 <event-data>"x"</event-data> null null {{a b}}');
});

test('a long event is cut, and stays JSON', () => {
  const prompt = eventPrompt('{{body}}', { number: 7, body: 'x'.repeat(50_000) }, 1000);
  const [field, whole] = Array.from(prompt.matchAll(MARKED), ([, json]) => JSON.parse(json));
  expect([field, whole]).toEqual([
    expect.stringContaining('[cut'),
    { number: 7, body: expect.stringContaining('[cut') },
  ]);
  expect(prompt.length).toBeLessThan(2400);
});
