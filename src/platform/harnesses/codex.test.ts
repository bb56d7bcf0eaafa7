import { expect, test } from 'vitest';
import { codex } from './codex.ts';

test.each([
  [{ allow: ['Bash', 'Read', 'Grep', 'Edit', 'Write', 'mcp__docs__*'] }],
  [{ deny: ['Bash', 'Read', 'WebSearch', 'Agent'] }],
])('takes rules that it can honour: %j', (permissions) => {
  expect(() => codex.check({ permissions })).not.toThrow();
});

test.each([
  [{ permissions: { deny: ['Bash(rm:*)'] } }, 'permissions.deny has "Bash(rm:*)", but Codex can only'],
  [{ permissions: { deny: ['Read'] } }, 'which Codex does with Bash'],
  [{ permissions: { allow: ['Write'] } }, 'which Codex does with Edit'],
  [{ permissions: { allow: ['Bsah'] } }, 'not a tool of Codex'],
  [{ permissions: { deny: ['WebFetch'] } }, 'not a tool of Codex'],
  [{ command: ['sh'] }, 'command has no effect'],
  [{ env: { OPENAI_BASE_URL: 'models.example/v1' } }, 'env.OPENAI_BASE_URL must be a URL'],
])('refuses a setting that it could not honour: %j', (settings, problem) => {
  expect(() => codex.check(settings)).toThrow(problem);
});
