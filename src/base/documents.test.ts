import { expect, test } from 'vitest';
import { parseJson, parseToml } from './documents.ts';

const read = (toml) => parseToml(Buffer.from(toml));

test.each([
  ...[
    '3.10',
    '3.0',
    '1e3',
    '1_000',
    '0o755',
    '0xFF',
    '+5',
    '-0',
    '0.50',
    'inf',
    'nan',
    '3000',
    'true',
    '0.7',
  ],
  ...['2026-01-31', '07:30:00', '2026-01-31 07:30:00', '2026-01-31T07:30:00.10+02:00'],
])('a variable typed as %s reaches a process as that', (typed) => {
  for (const toml of [
    `env = { A = ${typed}, B=${typed}}`,
    `[env]\r\nA = ${typed} # it's 2\r\nB = ${typed}`,
  ]) {
    expect(Object.values(read(toml).env).map(String)).toEqual([typed, typed]);
  }
});

test('strings, comments and numbers outside env are read as usual', () => {
  const toml = [
    `max = 1.50 # a "quote, and = 2.0`,
    `env.A = "x = 1.0 \\" = 2.0"`,
    `env.B = 'C:\\ = 3.0\\'`,
    `env.C = """\nsay "= 4.0" \\"""""`,
    `env.D = '''it's = 5.0'''`,
    'env.E = 6.0',
  ];
  expect(read(toml.join('\n'))).toEqual({
    max: 1.5,
    env: { A: 'x = 1.0 " = 2.0', B: 'C:\\ = 3.0\\', C: 'say "= 4.0" ""', D: "it's = 5.0", E: '6.0' },
  });
});

test.each(['007', '1.2.3', '12345678901234567890'])('%s is refused with the advice to quote it', (typed) => {
  expect(() => read(`[env]\r\nA = ${typed}\r\n`)).toThrow('Put the value in quotes.');
});

test('a variable in JSON keeps its spelling too', () => {
  const json =
    '{"max": 1.50, "script": {"env": {"A": 3.10, "B": 8, "C": "x: 1.0", "D": 12345678901234567890}}}';
  expect(parseJson(Buffer.from(json), { json_depth: 9, json_values: 99 }, true)).toEqual({
    max: 1.5,
    script: { env: { A: '3.10', B: 8, C: 'x: 1.0', D: '12345678901234567890' } },
  });
});
