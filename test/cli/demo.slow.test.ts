import { execFile } from 'node:child_process';
import { chmodSync, readdirSync } from 'node:fs';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { asOrdinaryUser } from '../support/cli.ts';
import { scratchFolder } from '../support/scratch.ts';

const run = promisify(execFile);

const THE_WHOLE_JOB = new RegExp(
  [
    'A scripted agent',
    'Found GITHUB_CREATE_AN_ISSUE',
    'metered: GITHUB_CREATE_AN_ISSUE',
    '"x-api-key": "tgph_',
    'ANTHROPIC_API_KEY=tgph_',
    '403 placeholder_out_of_scope',
    'reached its cap of 5 tool calls',
    'Tool calls  5 of 5',
    '#3 [^\n]* \\(by demo-user\\)',
  ].join('.*'),
  's',
);

/** A home that doubles as the temporary folder, so that anything left behind shows in it. */
function emptyHome() {
  const home = scratchFolder();
  chmodSync(home, 0o777);
  return { home, env: { PATH: '/usr/bin:/bin', HOME: home, TMPDIR: home } };
}

test('the demo does the whole job as an ordinary user, and leaves nothing behind', async () => {
  const { home, env } = emptyHome();
  const { stdout, stderr } = await run(...asOrdinaryUser(['demo']), { env, cwd: home });
  expect(stdout).toMatch(THE_WHOLE_JOB);
  expect(stderr).toBe('');
  expect(readdirSync(home)).toEqual([]);
});
