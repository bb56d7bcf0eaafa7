import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { DATA_FILES } from '../base/data-folder.ts';

/** The path that was given, or TOLLGATE_CONFIG, or else the settings file of the first folder that has one. */
export function findConfig(folders: string[], given?: string): string | undefined {
  const path =
    given ||
    process.env.TOLLGATE_CONFIG ||
    folders.map((folder) => join(folder, DATA_FILES.config)).find(existsSync);
  return path && resolve(path);
}
