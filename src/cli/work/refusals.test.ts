import { expect, test } from 'vitest';
import { scratchFolder } from '../../../test/support/scratch.ts';
import { LocalFolder } from './local-folder.ts';
import { refusalCheckFor } from './refusals.ts';

test("refuses an agent's files that opencode or Gemini CLI would run on the user's machine", async () => {
  const check = await refusalCheckFor(new LocalFolder(scratchFolder()), false);
  const run = ['opencode.jsonc', '.opencode', '.opencode/plugins/a.js', 'app/.opencode/tool', '.gemini/.env'];
  const others = ['.opencode/skills/a/SKILL.md', 'GEMINI.md', 'my-opencode.json'];
  expect([...run, ...others].filter((path) => check(path))).toEqual(run);
});
