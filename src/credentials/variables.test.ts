import { expect, test } from 'vitest';
import { reveal } from './reveal.ts';
import { keyIn, splitVariables } from './variables.ts';

test('subjects get no variable that holds a credential as text, and the master key in no form', () => {
  const { variables, secretVariables } = splitVariables(
    {
      PATH: '/usr/bin',
      KEY: ' sk-of-the-model\n',
      BLANK: ' ',
      TWO_LINES: 'one\ntwo',
      TOLLGATE_MASTER_KEY: 'master',
      TOLLGATE_DATABASE_URL: 'postgres://user:password@db',
    },
    ['KEY', 'BLANK', 'TWO_LINES', 'UNSET'],
  );
  expect(variables).toEqual({ PATH: '/usr/bin' });
  expect(Object.keys(secretVariables)).toEqual(['KEY', 'TWO_LINES']);
  expect(reveal(keyIn(secretVariables, 'KEY'))).toBe('sk-of-the-model');
  expect(keyIn(secretVariables, 'TWO_LINES')).toBeUndefined();
});
