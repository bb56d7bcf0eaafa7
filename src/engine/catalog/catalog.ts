import { TollgateError } from '../../base/errors.ts';
import { didYouMean } from '../../base/nearest.ts';
import type { Tool, Toolkit } from './toolkit.ts';

export interface CatalogEntry {
  toolkit: Toolkit;
  tool: Tool;
}

/** Every toolkit and tool, by slug in any letter case. */
export class Catalog {
  readonly toolkits: Toolkit[];
  readonly entries: CatalogEntry[];
  readonly #toolkitsBySlug: Map<string, Toolkit>;
  readonly #entriesBySlug: Map<string, CatalogEntry>;

  constructor(toolkits: Toolkit[]) {
    this.toolkits = toolkits;
    this.entries = toolkits.flatMap((toolkit) => toolkit.tools.map((tool) => ({ toolkit, tool })));
    this.#toolkitsBySlug = new Map(toolkits.map((toolkit) => [toolkit.slug, toolkit]));
    this.#entriesBySlug = new Map(this.entries.map((entry) => [entry.tool.slug, entry]));
  }

  findToolkit(slug: string): Toolkit | undefined {
    return this.#toolkitsBySlug.get(slug.toLowerCase());
  }

  findTool(slug: string): CatalogEntry | undefined {
    return this.#entriesBySlug.get(slug.toUpperCase());
  }

  /** `param` is the field that named it, for the error. */
  toolkit(slug: string, param?: string): Toolkit {
    const toolkit = this.findToolkit(slug);
    if (toolkit) return toolkit;
    const hint = didYouMean(slug, this.#toolkitsBySlug.keys());
    const place = param ? `${param}: ` : '';
    throw new TollgateError('unknown_toolkit', `${place}There is no toolkit "${slug}".${hint}`, { param });
  }

  toolIn(toolkit: Toolkit, slug: string, param: string): Tool {
    const entry = this.findTool(slug);
    if (entry?.toolkit === toolkit) return entry.tool;
    const hint = didYouMean(
      slug,
      toolkit.tools.map((tool) => tool.slug),
    );
    throw new TollgateError('unknown_tool', `${param}: ${toolkit.name} has no tool "${slug}".${hint}`, {
      param,
    });
  }
}
