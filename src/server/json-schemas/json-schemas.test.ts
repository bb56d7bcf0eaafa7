import { globSync, readFileSync } from 'node:fs';
import { Ajv } from 'ajv';
import { parse } from 'smol-toml';
import { expect, test } from 'vitest';
import { jsonSchemaOf } from './json-schemas.ts';

const checkerFor = (file) => new Ajv({ strict: false, validateFormats: false }).compile(jsonSchemaOf(file));

function undescribed(node) {
  if (typeof node !== 'object' || node === null) return [];
  const own = Object.entries(node.properties ?? {}).flatMap(([key, { description }]) =>
    description ? [] : key,
  );
  return [...own, ...Object.values(node).flatMap(undescribed)];
}

test.each(['environment.toml', 'tollgate.toml'])('every key of %s has a description', (file) => {
  expect(undescribed(jsonSchemaOf(file))).toEqual([]);
});

test('an editor accepts the examples and a file that leaves the defaults out, and marks a typo', () => {
  const [environment, settings] = ['environment.toml', 'tollgate.toml'].map(checkerFor);
  const examples = globSync('examples/*/environment.toml').map((path) => parse(readFileSync(path, 'utf8')));
  expect(examples.map((example) => environment(example))).toEqual([true, true]);
  expect(environment({ ...examples[0], network: { alow: [] } })).toBe(false);
  expect(settings(parse('[limits]\nrun_minutes = 5\n[toolkits.github]\nclient_id = "a"'))).toBe(true);
  expect(settings({ limits: { run_minutes: 'five' } })).toBe(false);
});
