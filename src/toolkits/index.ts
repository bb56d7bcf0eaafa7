import { globSync } from 'node:fs';
import { dirname, extname } from 'node:path';
import type { ToolkitSettings } from '../engine/toolkit/settings.ts';
import type { Tool } from '../engine/toolkit/tool.ts';
import type { Toolkit } from '../engine/toolkit/toolkit.ts';
import { withCompiledTools } from './compiled/beside-written.ts';
import { CATALOG_FOLDER } from './compiled/files.ts';
import { loadCompiled } from './compiled/load.ts';
import records from './evidence.json' with { type: 'json' };
import { POPULAR } from './popular.ts';
import { VENDOR_TOOLKITS } from './vendors/directory.ts';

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
const compiled = new Map(loadCompiled(CATALOG_FOLDER).map((toolkit) => [toolkit.slug, toolkit]));

// Toolkits that no setting changes are built once, so that servers in one process share their search indexes.
const built = new WeakMap<Toolkit, Toolkit>();

/** The popular apps, the other hand-written ones, the compiled, and vendors' MCP servers. `settings` are the operator's `[toolkits.*]` tables. */
export function builtInToolkits(settings: Record<string, ToolkitSettings> = {}): Toolkit[] {
  const written = apps.map(({ slug, exported }) =>
    whole(typeof exported === 'function' ? exported(settings[slug] ?? {}) : exported),
  );
  const rankOf = ({ slug }: Toolkit): number =>
    POPULAR.includes(slug) ? POPULAR.indexOf(slug) : POPULAR.length;
  const taken = new Set(written.map(({ slug }) => slug));
  return [
    ...written.sort((a, b) => rankOf(a) - rankOf(b)),
    ...compiled.values().filter(({ slug }) => !taken.has(slug)),
    ...VENDOR_TOOLKITS,
  ];
}

function whole(written: Toolkit): Toolkit {
  let toolkit = built.get(written);
  if (!toolkit) {
    const proven = { ...written, tools: written.tools.map(withEvidence) };
    const rest = compiled.get(written.slug);
    toolkit = rest ? withCompiledTools(proven, rest) : proven;
    built.set(written, toolkit);
  }
  return toolkit;
}

function withEvidence(tool: Tool): Tool {
  const record = (records as Record<string, Pick<Tool, 'evidence' | 'sends'>>)[tool.aliasOf ?? tool.slug];
  return { ...tool, evidence: record?.evidence, sends: record?.sends };
}
