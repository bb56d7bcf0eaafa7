import { globSync } from 'node:fs';
import { dirname, extname } from 'node:path';
import type { ToolkitSettings } from '../engine/toolkit/settings.ts';
import type { Toolkit } from '../engine/toolkit/toolkit.ts';
import { CATALOG_FOLDER } from './compiled/files.ts';
import { withRestOfGitHub } from './compiled/github.ts';
import { loadCompiled } from './compiled/load.ts';

/** What an app's folder exports: its toolkit, or a function of the operator's settings for it. */
type AppModule = { default: Toolkit | ((settings: ToolkitSettings) => Toolkit) };

// Each folder here that has an index is an app, and is named for its slug.
const indexes = globSync(`*/index${extname(import.meta.filename)}`, { cwd: import.meta.dirname }).sort();
const apps = await Promise.all(
  indexes.map(async (file) => ({
    slug: dirname(file),
    exported: ((await import(new URL(file, import.meta.url).href)) as AppModule).default,
  })),
);
const compiled = loadCompiled(CATALOG_FOLDER);

/** A hand-written toolkit outranks a compiled one of its slug. `settings` are the operator's `[toolkits.*]` tables. */
export function builtInToolkits(settings: Record<string, ToolkitSettings> = {}): Toolkit[] {
  const restOfGitHub = compiled.find(({ slug }) => slug === 'github');
  const byHand = apps
    .map(({ slug, exported }) => (typeof exported === 'function' ? exported(settings[slug] ?? {}) : exported))
    .map((app) => (app.slug === restOfGitHub?.slug ? withRestOfGitHub(app, restOfGitHub) : app));
  const taken = new Set(byHand.map(({ slug }) => slug));
  return [...byHand, ...compiled.filter(({ slug }) => !taken.has(slug))];
}
