import { expect, test } from 'vitest';
import { claudeCode } from './claude-code.ts';

test('takes rules that it can honour', () => {
  const allow = ['Glob', 'Edit(src/**)', 'Write(src/**)', 'Bash(git log:*)', 'mcp__docs__*'];
  expect(() => claudeCode.check({ permissions: { allow } })).not.toThrow();
});

test.each([
  ['Write(.env)', 'Edit(.env)'],
  ['NotebookEdit(data/**)', 'Edit(data/**)'],
  ['Glob(private/**)', 'Read(private/**)'],
])('refuses %s, which it would ignore, and offers %s', (rule, better) => {
  expect(() => claudeCode.check({ permissions: { deny: [rule] } })).toThrow(`Add "${better}"`);
});
