import { globSync, readdirSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { builtInToolkits } from './index.ts';

const NOT_APPS = ['builder', 'compiled', 'shared', 'vendors'];

const folders = readdirSync(import.meta.dirname, { withFileTypes: true })
  .filter((entry) => entry.isDirectory() && !NOT_APPS.includes(entry.name))
  .map(({ name }) => name);

test("the hand-written toolkit of every app's folder is listed, before the compiled ones", () => {
  const listed = builtInToolkits().slice(0, folders.length);
  expect(listed.map(({ slug }) => slug).sort()).toEqual(folders.toSorted());
  expect(listed.filter(({ tools }) => tools[0].isCompiled)).toEqual([]);
});

describe.each(folders)('the folder %s', (folder) => {
  test('is named for its slug', async () => {
    const { default: exported } = await import(`./${folder}/index.ts`);
    expect((typeof exported === 'function' ? exported({}) : exported).slug).toBe(folder);
  });

  test('has a test', () => {
    expect(globSync(`${folder}/**/*.test.ts`, { cwd: import.meta.dirname })).not.toEqual([]);
  });
});
