import { inspect } from 'node:util';
import { expect, test } from 'vitest';
import { DATA_KINDS } from '../base/cipher.ts';
import { MasterKey } from './encryption.ts';
import { reveal } from './reveal.ts';
import { Secret } from './secret.ts';
import { cipherOf, Vault } from './vault.ts';

const [key, nextKey] = [1, 2].map((byte) => new MasterKey(Buffer.alloc(32, byte)));
const vault = new Vault(key);
const cipher = cipherOf(key);
const secret = new Secret('hunter2-hunter2');

test('opens a value only in its own place, under its own key, and unchanged', () => {
  const sealed = vault.seal(secret, 'here');
  expect(reveal(vault.open(sealed, 'here'))).toBe('hunter2-hunter2');
  expect(vault.seal(secret, 'here')).not.toBe(sealed);
  expect(() => vault.open(sealed, 'there')).toThrow();
  expect(() => vault.open(sealed.slice(0, -4), 'here')).toThrow();
  expect(() => new Vault(nextKey).open(sealed, 'here')).toThrow('another master key');
});

test.each([
  'accounts/ws_1/ca_1',
  'auth_configs/ac_1',
  'certificate_authority',
  'inbound_webhooks/ws_1/ca_1',
  'links/abc/flow',
  'secrets/ws_1/results',
  'sessions/ses_1/session_key',
  'sessions/ses_1/tool_key',
  'webhooks/ws_1/wh_1',
])('the cipher for ordinary data cannot open the credential at %s', (place) => {
  const sealed = vault.seal(secret, place);
  expect(() => cipher.open(sealed, place)).toThrow('not a place for data');
  expect(() => cipher.seal('forged', place)).toThrow('not a place for data');
  for (const kind of DATA_KINDS) {
    expect(() => cipher.open(sealed, `${kind}/abc`)).toThrow('not where it belongs');
  }
});

test.each(DATA_KINDS)('a credential cannot be sealed among %s, where it would open as text', (kind) => {
  const place = `${kind}/abc`;
  expect(() => vault.seal(secret, place)).toThrow('not a place for a credential');
  expect(cipher.open(cipher.seal('text', place), place)).toBe('text');
});

test('fields open as secrets, but for the public ones, which take no secret', () => {
  const reopened = (fields, place) => vault.openFields(vault.sealFields(fields, place), place);
  const client = reopened({ id: 'client', secret, tenant: secret }, 'auth_configs/ac_1');
  expect([client.id, reveal(client.secret), client.tenant]).toEqual([
    'client',
    'hunter2-hunter2',
    '[secret]',
  ]);
  const account = reopened({ id: secret, token: secret }, 'accounts/ws_1/ca_1');
  expect([account.id, account.token].map(reveal)).toEqual(['hunter2-hunter2', 'hunter2-hunter2']);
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
  const next = new Vault(nextKey);
  const inner = vault.seal(secret, 'inner');
  const long = 'é'.repeat(10_000_000);
  const untouched = [
    inner.slice(0, -4),
    cipherOf(key.forTransit()).seal('text', 'file_links/GET'),
    next.seal(secret, 'here'),
  ];
  const text = JSON.stringify({
    outer: vault.seal(new Secret(inner), 'outer'),
    long: vault.seal(new Secret(long), 'long'),
    untouched,
  });
  const resealed = JSON.parse(key.reseal(text, nextKey));
  expect(reveal(next.open(reveal(next.open(resealed.outer, 'outer')), 'inner'))).toBe('hunter2-hunter2');
  expect(reveal(next.open(resealed.long, 'long')) === long).toBe(true);
  expect(() => next.open(resealed.outer, 'inner')).toThrow('not where it belongs');
  expect(resealed.untouched).toEqual(untouched);
});
