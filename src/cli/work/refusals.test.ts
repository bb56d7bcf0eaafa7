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

test('refuses a login, and the spellings that a Mac takes for a refused name', async () => {
  const check = await refusalCheckFor(new LocalFolder(scratchFolder()), false);
  const refused = [
    'a/Tollgate-Login.json',
    '.vſcode/tasks.json',
    '.vscode/tas\u212as.json',
    'enviro\u200cnment.toml',
  ];
  expect([...refused, 'straße.md'].filter((path) => check(path))).toEqual(refused);
});

test('refuses on Windows the names that lead elsewhere there', async () => {
  const check = await refusalCheckFor(new LocalFolder(scratchFolder()), true);
  const refused = [
    '..\\..\\a',
    'C:a',
    'a.txt:stream',
    '.mcp.json.',
    'a /b',
    'VSCODE~1/tasks.json',
    'a/NUL.txt',
  ];
  expect(refused.filter((path) => check(path))).toEqual([]);
  const { platform } = process;
  Object.defineProperty(process, 'platform', { value: 'win32' });
  try {
    expect([...refused, 'a.txt~agent', 'console.ts'].filter((path) => check(path))).toEqual(refused);
    expect([check('a/link', '../b'), check('a/link', '..\\..\\b')]).toEqual([undefined, expect.any(String)]);
  } finally {
    Object.defineProperty(process, 'platform', { value: platform });
  }
});
