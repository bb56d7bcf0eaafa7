import { expect, test } from 'vitest';
import { nearest } from './nearest.ts';

test.each([
  ['claude', ['codex', 'command', 'claude-code'], 'claude-code'],
  ['sheets', ['slack', 'googlesheets'], 'googlesheets'],
  ['secret', ['secret_bytes', 'secrets'], 'secrets'],
  ['APP_CREATE_ISSUE', ['APP_CREATE_ISSUE_COMMENT', 'APP_CREATE_AN_ISSUE'], 'APP_CREATE_AN_ISSUE'],
])('for %s among %j, suggests %s', (typed, candidates, best) => {
  expect(nearest(typed, candidates, 1)).toEqual([best]);
});
