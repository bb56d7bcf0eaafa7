import { z } from 'zod';
import { TollgateError } from '../../base/errors.ts';
import { didYouMean, nearest } from '../../base/nearest.ts';
import type { Tool } from '../toolkit/tool.ts';
import type { Toolkit } from '../toolkit/toolkit.ts';
import { whyToolIsGone, whyToolkitIsGone } from './removed.ts';

export interface CatalogEntry {
  toolkit: Toolkit;
  tool: Tool;
}

const MAX_TOOLKIT_SLUG = 64;

const entriesBySlug = new WeakMap<Toolkit, Map<string, CatalogEntry>>();

type IsAllowed = (entry: CatalogEntry) => boolean;

/** A toolkit's entries, which are the same objects each time. They are loaded on first use. */
export function entriesOf(toolkit: Toolkit): Map<string, CatalogEntry> {
  let entries = entriesBySlug.get(toolkit);
  if (!entries) {
    entries = new Map(toolkit.tools.map((tool) => [tool.slug, { toolkit, tool }]));
    entriesBySlug.set(toolkit, entries);
  }
  return entries;
}

/** Whether it is a vendor's MCP server that has listed no tools to this user. */
export function isUnlisted({ kind, toolCount }: Toolkit): boolean {
  return kind === 'vendor_mcp' && !toolCount;
}

/** Whether an MCP server says what its tools are, and so can change them. */
export function isListedByServer({ server, kind }: Toolkit): boolean {
  return server !== undefined && kind !== 'written';
}

/** Toolkits and their tools, by slug in any letter case. */
export class Catalog {
  /** The catalog that this one adds to, as a workspace's imports add to the built-in one. */
  readonly parent: Catalog | undefined;
  /** The toolkits that this one adds. */
  readonly own: Toolkit[];
  readonly #ownBySlug: Map<string, Toolkit>;

  constructor(own: Toolkit[], parent?: Catalog) {
    this.parent = parent;
    this.own = own;
    this.#ownBySlug = new Map(own.map((toolkit) => [toolkit.slug, toolkit]));
  }

  get toolkits(): Toolkit[] {
    if (!this.parent) return this.own;
    return [...this.parent.toolkits.filter(({ slug }) => !this.#replacementOf(slug)), ...this.own];
  }

  get toolkitSlugs(): string[] {
    return this.toolkits.map(({ slug }) => slug);
  }

  findToolkit(slug: string): Toolkit | undefined {
    const wanted = slug.toLowerCase();
    return this.#replacementOf(wanted) ?? this.parent?.findToolkit(wanted) ?? this.#ownBySlug.get(wanted);
  }

  /** A vendor's server has no tools, so the same with a user's tools takes its place, or an import that has its slug. */
  #replacementOf(slug: string): Toolkit | undefined {
    const own = this.#ownBySlug.get(slug);
    return own && !own.isLocal && this.parent?.findToolkit(slug)?.kind === 'vendor_mcp' ? own : undefined;
  }

  /** A slug begins with its toolkit's, so only the toolkits that could hold it are loaded. */
  findTool(slug: string): CatalogEntry | undefined {
    const wanted = slug.toUpperCase();
    for (const toolkit of this.toolkitsPrefixing(wanted)) {
      const entry = entriesOf(toolkit).get(wanted);
      if (entry) return entry;
    }
    return undefined;
  }

  toolkitsPrefixing(toolSlug: string): Toolkit[] {
    const own = Array.from(
      toolSlug.slice(0, MAX_TOOLKIT_SLUG + 1).matchAll(/_/g),
      ({ index }) => this.#ownBySlug.get(toolSlug.slice(0, index).toLowerCase()) ?? [],
    );
    const local = toolSlug.startsWith('LOCAL_') ? this.own.filter(({ isLocal }) => isLocal) : [];
    const inherited = this.parent
      ?.toolkitsPrefixing(toolSlug)
      .filter(({ slug }) => !this.#replacementOf(slug));
    // An import keeps a tool's slug even if a later release has the same one. A vendor's server can take nobody's.
    const isVendors = ({ kind }: Toolkit): number => Number(kind === 'vendor_mcp');
    return [...own.flat(), ...local, ...(inherited ?? [])].sort((a, b) => isVendors(a) - isVendors(b));
  }

  /** `param` is the field that named it, for the error. */
  toolkit(slug: string, param?: string): Toolkit {
    const toolkit = this.findToolkit(slug);
    if (toolkit) return toolkit;
    const reason = whyToolkitIsGone(slug);
    const hint = reason ? ` ${reason}` : didYouMean(slug, this.toolkitSlugs);
    const place = param ? `${param}: ` : '';
    throw new TollgateError('unknown_toolkit', `${place}There is no toolkit "${slug}".${hint}`, { param });
  }

  toolIn(toolkit: Toolkit, slug: string, param: string): Tool {
    const entry = entriesOf(toolkit).get(slug.toUpperCase());
    if (entry) return entry.tool;
    const hint = didYouMean(slug, entriesOf(toolkit).keys());
    throw new TollgateError('unknown_tool', `${param}: ${toolkit.name} has no tool "${slug}".${hint}`, {
      param,
    });
  }
}

export const slugArgument = z.string().min(1).max(256);

/** The slugs most like `slug`, from the toolkit that it begins with or else from the one that is nearest. */
export function similarTools(
  catalog: Catalog,
  slug: string,
  count: number,
  isAllowed: IsAllowed = () => true,
): string[] {
  const prefixed = catalog.toolkitsPrefixing(slug);
  const guessed = (): string[] => nearest(slug.split('_')[0] ?? '', catalog.toolkitSlugs, 1);
  const toolkits = prefixed.length > 0 ? prefixed : guessed().map((each) => catalog.toolkit(each));
  const entries = toolkits.flatMap((toolkit) => [...entriesOf(toolkit).values()].filter(isAllowed));
  const slugs = entries.map(({ tool }) => tool.slug);
  return nearest(slug, slugs, count);
}

/** The vendor's server that a tool with this slug would belong to, although it may not have listed one to this user. */
export function vendorOf(catalog: Catalog, toolSlug: string): Toolkit | undefined {
  const [longest] = catalog.toolkitsPrefixing(toolSlug).sort((a, b) => b.slug.length - a.slug.length);
  return longest?.kind === 'vendor_mcp' ? longest : undefined;
}

export function unknownTool(catalog: Catalog, slug: string, isAllowed?: IsAllowed): TollgateError {
  const reason = whyToolIsGone(catalog, slug);
  if (reason) return new TollgateError('unknown_tool', `There is no tool "${slug}". ${reason}`);
  const vendor = vendorOf(catalog, slug);
  if (vendor && isUnlisted(vendor)) {
    return new TollgateError(
      'unknown_tool',
      `There is no tool "${slug}". ${vendor.name} lists its tools only once an account is connected. Connect "${vendor.slug}", and search again.`,
    );
  }
  const [best] = similarTools(catalog, slug, 1, isAllowed);
  const hint = best ? ` Did you mean "${best}"?` : '';
  const mayWait = catalog.toolkitsPrefixing(slug).some(isListedByServer);
  const waiting = mayWait
    ? ' If its MCP server has just added it, it waits for an admin: tollgate toolkits changes'
    : '';
  return new TollgateError('unknown_tool', `There is no tool "${slug}".${hint}${waiting}`);
}

/** `param` is the setting that named the tool, for the error. */
export function toolInSetting(catalog: Catalog, slug: string, param: string): CatalogEntry {
  const entry = catalog.findTool(slug);
  if (entry) return entry;
  throw new TollgateError('unknown_tool', `${param}: ${unknownTool(catalog, slug).message}`, { param });
}
