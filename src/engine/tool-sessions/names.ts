import { isContainer } from '../../base/json.ts';
import { isTypoOf } from '../../base/nearest.ts';
import { type Catalog, toolInSetting, vendorOf } from '../catalog/catalog.ts';
import { whyToolIsGone, whyToolkitIsGone } from '../catalog/removed.ts';

/**
 * Spells the slugs in settings as the catalog does, and refuses a mistyped one. A slug that is gone is kept, to no
 * effect, so that the settings go on working for the other tools. `param` is the setting, for the error.
 */
export class Names {
  readonly catalog: Catalog;
  readonly #saved: Set<string>;

  /** The slugs in `saved` settings were checked once. One that is unknown now has gone since, as with an import's. */
  constructor(catalog: Catalog, saved?: unknown) {
    this.catalog = catalog;
    this.#saved = new Set(wordsIn(saved));
  }

  wasSaved(slug: string): boolean {
    return this.#saved.has(slug.toLowerCase());
  }

  isGoneToolkit(slug: string): boolean {
    return !this.catalog.findToolkit(slug) && (this.wasSaved(slug) || whyToolkitIsGone(slug) !== undefined);
  }

  /** A vendor's server may list a tool later, or only to other users, so such a slug counts too unless it is a typo. */
  isGoneTool(slug: string): boolean {
    const { catalog } = this;
    if (catalog.findTool(slug)) return false;
    const vendor = vendorOf(catalog, slug);
    const mayCome = vendor?.tools.every((tool) => !isTypoOf(slug, tool.slug));
    return mayCome || this.wasSaved(slug) || whyToolIsGone(catalog, slug) !== undefined;
  }

  toolkit(slug: string, param: string): string {
    return this.isGoneToolkit(slug) ? slug.toLowerCase() : this.catalog.toolkit(slug, param).slug;
  }

  /** An import that was deleted is refused here, like a deleted secret: the workspace can bring it back. */
  enabledToolkit(slug: string, param: string): string {
    return whyToolkitIsGone(slug) ? this.toolkit(slug, param) : this.catalog.toolkit(slug, param).slug;
  }

  tool(slug: string, param: string): string {
    return this.isGoneTool(slug) ? slug.toUpperCase() : toolInSetting(this.catalog, slug, param).tool.slug;
  }

  /** `toolkitSlug` comes from `toolkit`. */
  toolIn(toolkitSlug: string, slug: string, param: string): string {
    const toolkit = this.catalog.findToolkit(toolkitSlug);
    if (!toolkit || this.isGoneTool(slug)) return slug.toUpperCase();
    return this.catalog.toolIn(toolkit, slug, param).slug;
  }
}

/** Every key and text in a value, in lower case. */
function wordsIn(value: unknown): string[] {
  if (typeof value === 'string') return [value.toLowerCase()];
  return isContainer(value) ? Object.entries(value).flat().flatMap(wordsIn) : [];
}
