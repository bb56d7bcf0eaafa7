import { expect, test } from 'vitest';
import { claudeCode } from './claude-code.ts';

test('takes rules that it can honour', () => {
  const allow = ['Glob', 'Edit(src/**)', 'Write(src/**)', 'WebFetch(domain:a.example)', 'mcp__docs__*'];
  expect(() => claudeCode.check({ permissions: { allow } })).not.toThrow();
});

test.each([
  ['Write(.env)', 'Edit(.env)'],
  ['NotebookEdit(data/**)', 'Edit(data/**)'],
  ['Glob(private/**)', 'Read(private/**)'],
  ['Grep(private/**)', 'Read(private/**)'],
  ['WebFetch(https://a.example/*)', 'WebFetch(domain:'],
  ['WebSearch(news)', 'Remove the part in brackets'],
])('refuses %s, which it would ignore, and says what to do: %s', (rule, fix) => {
  expect(() => claudeCode.check({ permissions: { deny: [rule] } })).toThrow(fix);
});
