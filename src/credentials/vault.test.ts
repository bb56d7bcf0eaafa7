import { inspect } from 'node:util';
import { expect, test } from 'vitest';
import { Vault } from './encryption.ts';
import { Secret } from './secret.ts';

const vault = new Vault(Buffer.alloc(32, 1));
const secret = new Secret('hunter2-hunter2');

test('opens a value only in its own place, under its own key, and unchanged', () => {
  const sealed = vault.seal(secret, 'here');
  expect(vault.open(sealed, 'here').reveal()).toBe('hunter2-hunter2');
  expect(vault.seal(secret, 'here')).not.toBe(sealed);
  expect(() => vault.open(sealed, 'there')).toThrow();
  expect(() => vault.open(sealed.slice(0, -4), 'here')).toThrow();
  expect(() => new Vault(Buffer.alloc(32, 2)).open(sealed, 'here')).toThrow('another master key');
});

test('a secret cannot be printed or serialised by accident', () => {
  const shown = [
    `${secret}`,
    JSON.stringify({ secret }),
    inspect({ secret }, { showHidden: true }),
    JSON.stringify({ ...secret }),
  ];
  expect(shown.join()).not.toContain('hunter2');
});

test('puts a new key on every ciphertext in a text, however nested or long, and on nothing else', () => {
  const next = new Vault(Buffer.alloc(32, 2));
  const inner = vault.seal(secret, 'inner');
  const long = 'é'.repeat(10_000_000);
  const untouched = [inner.slice(0, -4), vault.inTransit.seal(secret, 'link'), next.seal(secret, 'here')];
  const text = JSON.stringify({
    outer: vault.seal(new Secret(inner), 'outer'),
    long: vault.seal(new Secret(long), 'long'),
    untouched,
  });
  const resealed = JSON.parse(vault.reseal(text, next));
  expect(next.open(next.open(resealed.outer, 'outer').reveal(), 'inner').reveal()).toBe('hunter2-hunter2');
  expect(next.open(resealed.long, 'long').reveal() === long).toBe(true);
  expect(() => next.open(resealed.outer, 'inner')).toThrow('not where it belongs');
  expect(resealed.untouched).toEqual(untouched);
});
