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
