import { z } from 'zod';
import { TollgateError } from '../../base/errors.ts';
import { membersOf } from '../accounts/auth/families.ts';
import { type Catalog, entriesOf } from '../catalog/catalog.ts';
import type { ToolFacts } from '../openapi/compiled.ts';
import { wordsOf } from '../openapi/prose.ts';

const SLUG = /^[a-z][a-z\d_]{0,31}$/;
/** Tools with these beginnings are meta tools or run in the caller's process. */
const RESERVED = /^(composio|local|tollgate)(_|$)/;
const GENERIC_WORD = /^(the|api|apis|rest|http|web|openapi|swagger|spec|mcp|server|www|v?\d+)$/;

export const slugSchema = z
  .string()
  .regex(SLUG, 'must be at most 32 lower-case letters, digits and _, starting with a letter.');

/** "Gitea API" gives gitea. */
export function slugFrom(title: string): string {
  const words = wordsOf(title.toLowerCase()).filter((word) => !GENERIC_WORD.test(word));
  const slug = words.slice(0, 3).join('_');
  if (SLUG.test(slug)) return slug;
  throw new TollgateError('invalid_request', 'No slug can be made from its name. Give one.', {
    param: 'slug',
  });
}

export function slugTaken(problem: string, fix = 'Give another slug.'): TollgateError {
  return new TollgateError('toolkit_slug_taken', `${problem} ${fix}`, { param: 'slug' });
}

export function refuseTakenSlug(builtIn: Catalog, slug: string): void {
  // An import may stand in for an MCP server of the catalog, whose slug is often the one that its host suggests.
  const toolkit = builtIn.findToolkit(slug);
  if (toolkit && !toolkit.server)
    throw slugTaken(`"${slug}" is a built-in toolkit.`, `Give another slug, such as "my_${slug}".`);
  // It would share its redirect URI with the family's OAuth app.
  if (membersOf(builtIn, slug).length > 0)
    throw slugTaken(
      `"${slug}" is a family of built-in toolkits.`,
      `Give another slug, such as "my_${slug}".`,
    );
  const [, prefix] = RESERVED.exec(slug) ?? [];
  if (prefix) throw slugTaken(`Tools that begin with ${prefix.toUpperCase()}_ are reserved.`);
}

/** "shop" with ADMIN_LIST and "shop_admin" with LIST would both have SHOP_ADMIN_LIST. */
export function refuseTakenTools(catalog: Catalog, slug: string, tools: ToolFacts[]): void {
  for (const tool of tools) {
    // A tool that the import has already stays its own, even if a later release has the same slug.
    if (catalog.findTool(tool.slug)?.toolkit.slug === slug) continue;
    const rival = catalog
      .toolkitsPrefixing(tool.slug)
      .find((toolkit) => toolkit.slug !== slug && entriesOf(toolkit).has(tool.slug));
    if (rival) throw slugTaken(`The toolkit "${rival.slug}" already has a tool called ${tool.slug}.`);
  }
}
