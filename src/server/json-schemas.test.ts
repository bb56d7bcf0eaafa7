import { globSync, readFileSync } from 'node:fs';
import { Ajv } from 'ajv';
import { parse } from 'smol-toml';
import { expect, test } from 'vitest';
import { environmentTemplate } from '../client/environment-template.ts';
import { jsonSchemaOf } from './json-schemas.ts';

const FILES = ['environment.toml', 'tollgate.toml'];

const checkerFor = (file) => new Ajv({ strict: false, validateFormats: false }).compile(jsonSchemaOf(file));

/** Each key at any depth, with its schema. */
function keysIn(node) {
  if (typeof node !== 'object' || node === null) return [];
  return [...Object.entries(node.properties ?? {}), ...Object.values(node).flatMap(keysIn)];
}

/** The first two cells of each row, in the table of the manual that follows `heading`. */
function tableUnder(page, heading) {
  const section = readFileSync(page, 'utf8').split(`\n## ${heading}\n`)[1].split('\n## ')[0];
  return Array.from(section.matchAll(/^\| (`.+?) \| (.+?) \|/gm), ([, keys, defaults]) => [keys, defaults]);
}

/** Reads "30,000", "10 MB" and "Never". */
function amountOf(text) {
  if (text === 'Never') return undefined;
  const [digits, unit] = text.split(' ');
  return Number(digits.replaceAll(',', '')) * 1024 ** (['KB', 'MB', 'GB'].indexOf(unit) + 1);
}

test.each(FILES)('every key of %s has a description', (file) => {
  expect(keysIn(jsonSchemaOf(file)).filter(([, { description }]) => !description)).toEqual([]);
});

test.each(FILES)('the manual names every key of %s', (file) => {
  const pages = globSync('docs/**/*.md').map((path) => readFileSync(path, 'utf8'));
  const code = pages.flatMap((page) => page.match(/```.*?```|`[^`]+`/gs) ?? []);
  const named = new Set(code.join(' ').match(/\w+/g));
  expect(keysIn(jsonSchemaOf(file)).flatMap(([key]) => (named.has(key) ? [] : key))).toEqual([]);
});

test.each([
  ['limits', 'docs/server.md', 'Limits'],
  ['retention', 'docs/operations.md', 'Retention'],
])("the manual's table of [%s] has just its keys, with their defaults", (table, page, heading) => {
  const documented = tableUnder(page, heading).flatMap(([keys, defaults]) =>
    keys.match(/\w+/g).map((key, at) => [key, amountOf(defaults.split(', ')[at])]),
  );
  const { properties } = jsonSchemaOf('tollgate.toml').properties[table];
  const declared = Object.entries(properties).map(([key, schema]) => [key, schema.default]);
  expect(Object.fromEntries(documented)).toStrictEqual(Object.fromEntries(declared));
});

test('the templates of a first environment are valid, and differ only in how they guard writes', () => {
  const [plain, guarded] = [false, true].map((guardsWrites) =>
    parse(environmentTemplate('a "b"', { guardsWrites })),
  );
  expect([plain, guarded].map((template) => checkerFor('environment.toml')(template))).toEqual([true, true]);
  expect(plain).toMatchObject({ name: 'a "b"' });
  expect(plain.tools.composio).toEqual({ toolkits: ['github'] });
  const guards = {
    tags: { disable: ['destructiveHint'] },
    require_approval: { tags: ['createHint', 'updateHint'] },
  };
  expect(guarded).toEqual({ ...plain, tools: { composio: { toolkits: ['github'], ...guards } } });
});

test('an editor accepts the examples and a file that leaves the defaults out, and marks a typo', () => {
  const [environment, settings] = FILES.map(checkerFor);
  const examples = globSync('examples/*/environment.toml').map((path) => parse(readFileSync(path, 'utf8')));
  expect(examples.map((example) => environment(example))).toEqual([true, true]);
  expect(environment({ ...examples[0], network: { alow: [] } })).toBe(false);
  expect(settings(parse('[limits]\nrun_minutes = 5\n[toolkits.github]\nclient_id = "a"'))).toBe(true);
  expect(settings({ limits: { run_minutes: 'five' } })).toBe(false);
});
