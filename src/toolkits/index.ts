import { readdirSync } from 'node:fs';
import { extname } from 'node:path';
import type { ToolkitSettings } from '../engine/toolkit/settings.ts';
import type { Toolkit } from '../engine/toolkit/toolkit.ts';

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

/** Each folder here is one app, named for its slug. `settings` are the operator's `[toolkits.*]` tables. */
export function builtInToolkits(settings: Record<string, ToolkitSettings> = {}): Toolkit[] {
  return definitions.map(({ slug, definition }) =>
    typeof definition === 'function' ? definition(settings[slug] ?? {}) : definition,
  );
}
