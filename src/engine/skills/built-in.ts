import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Catalog } from '../catalog/catalog.ts';
import { slugsIn } from './named-tools.ts';
import { parseSkill, type Skill } from './parse.ts';

const FOLDER = join(import.meta.dirname, '../../../skills');

/** Read at the first search. Every server's catalog has the same built-in toolkits, so one copy serves all. */
let skills: Promise<Skill[]> | undefined;

export function builtInSkills(catalog: Catalog): Promise<Skill[]> {
  skills ??= read(catalog).catch((error) => {
    skills = undefined;
    throw error;
  });
  return skills;
}

async function read(catalog: Catalog): Promise<Skill[]> {
  const files = (await readdir(FOLDER)).filter((file) => file.endsWith('.md')).sort();
  return Promise.all(
    files.map(async (file) =>
      parseSkill(await readFile(join(FOLDER, file), 'utf8'), (text) => slugsIn(text, catalog)),
    ),
  );
}
