import { expect, test } from 'vitest';
import { claudeCode } from './claude-code.ts';
import { filterFrontMatter } from './launchers/claude-code-front-matter.ts';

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

test.each([
  'hooks: {}',
  '"hooks":\n  a: b',
  '? hooks\n: {}',
  '<<: { hooks: {} }',
  'description: a\rhooks: {}',
  '{ hooks: {} }',
])('lets no other key through front matter: %j', (yaml) => {
  const keeps = (key) => ['name', 'description', 'tools'].includes(key);
  const filtered = filterFrontMatter(`---\r\nname: a\r\n${yaml}\r\ntools:\r\n- Read\r\n---\r\nBody`, keeps);
  expect(filtered.replace('description: a\n', '')).toBe(
    '---\nmetadata: {}\nname: a\ntools:\n- Read\n---\nBody',
  );
});
