import { readdirSync } from 'node:fs';
import { extname } from 'node:path';
import type { ToolkitSettings } from '../engine/toolkit/settings.ts';
import type { Toolkit } from '../engine/toolkit/toolkit.ts';
import { CATALOG_FOLDER } from './compiled/files.ts';
import { withRestOfGitHub } from './compiled/github.ts';
import { loadCompiled } from './compiled/load.ts';

/** What the `index.ts` of an app's folder exports. A function gets the operator's table for that app. */
type Definition = Toolkit | ((settings: ToolkitSettings) => Toolkit);

const NOT_APPS = ['shared', 'compiled'];

const folders = readdirSync(import.meta.dirname, { withFileTypes: true })
  .filter((entry) => entry.isDirectory() && !NOT_APPS.includes(entry.name))
  .map(({ name }) => name);

const definitions = await Promise.all(
  folders.map(async (slug) => {
    const module: { default: Definition } = await import(
      /* @vite-ignore */ `./${slug}/index${extname(import.meta.filename)}`
    );
    return { slug, definition: module.default };
  }),
);

const compiled = loadCompiled(CATALOG_FOLDER);

/**
 * Each folder here is one app, named for its slug, and outranks a compiled toolkit of that slug.
 * `settings` are the operator's `[toolkits.*]` tables.
 */
export function builtInToolkits(settings: Record<string, ToolkitSettings> = {}): Toolkit[] {
  const byHand = definitions.map(({ slug, definition }) => {
    const toolkit = typeof definition === 'function' ? definition(settings[slug] ?? {}) : definition;
    const rest = slug === 'github' && compiled.find((each) => each.slug === slug);
    return rest ? withRestOfGitHub(toolkit, rest) : toolkit;
  });
  return [...byHand, ...compiled.filter(({ slug }) => !folders.includes(slug))];
}
