import { expect, test } from 'vitest';
import { HARNESSES } from '../index.ts';

const model = 'anthropic/any';
const command = ['agent'];

test.each([
  ['acp', { command, model, permissions: { allow: ['mcp__docs__*'] } }],
  ['gemini', { max_turns: 3, permissions: { allow: ['Read', 'Edit', 'Write'], deny: ['WebFetch'] } }],
  ['opencode', { model: 'openai-compatible/any', env: { OPENAI_BASE_URL: 'https://models.example/v1' } }],
])('%s takes settings that it can honour', (harness, settings) => {
  expect(() => HARNESSES[harness].check(settings)).not.toThrow();
});

test.each([
  ['acp', {}, 'command is missing'],
  ['acp', { command, max_turns: 3 }, 'max_turns cannot be set'],
  ['acp', { command, permissions: { deny: ['Bash'] } }, 'need not ask'],
  ['acp', { command, env: { ACP_START_SECONDS: 'long' } }, 'must be a number of seconds'],
  ['gemini', { command }, 'command has no effect on Gemini CLI'],
  ['gemini', { permissions: { deny: ['Bash(rm:*)'] } }, 'only allow or deny a tool as a whole'],
  ['gemini', { env: { GOOGLE_GEMINI_BASE_URL: 'models.example' } }, 'must be a URL'],
  ['opencode', {}, 'model must name a provider'],
  ['opencode', { model: 'openai-compatible/any' }, 'env.OPENAI_BASE_URL is missing'],
  ['opencode', { model, permissions: { deny: ['Write'] } }, 'which opencode does with Edit'],
])('%s refuses a setting that it could not honour: %j', (harness, settings, problem) => {
  expect(() => HARNESSES[harness].check(settings)).toThrow(problem);
});
