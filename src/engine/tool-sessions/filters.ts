import { z } from 'zod';
import { invalidField } from '../../base/errors.ts';
import type { CatalogEntry } from '../catalog/catalog.ts';
import { slugsOf, TAGS, type Tag } from '../toolkit/tool.ts';
import type { Names } from './names.ts';

const slugs = z.array(z.string());
const tags = z.array(z.enum(TAGS));
const hasOneKey = (table: object): boolean => Object.keys(table).length === 1;

const enableOrDisable = <List extends z.ZodType>(list: List) => ({
  enable: list.optional().describe('Allows only these'),
  disable: list.optional().describe('Leaves these out'),
});

const tagTable = z
  .strictObject(enableOrDisable(tags))
  .refine(
    ({ enable, disable }) => !(enable?.length === 0 && disable?.length),
    'has an empty "enable", which allows no tool at all. Leave it out.',
  );
const tagFilter = z
  .union([tags, tagTable], { error: 'must be a list of tags, or a table with "enable" or "disable".' })
  .optional()
  .describe('Chooses tools by what they do, such as readOnlyHint');
const toolkitTable = z
  .strictObject(enableOrDisable(slugs))
  .refine(hasOneKey, 'must have either "enable" or "disable".');
const toolRule = z
  .strictObject({ ...enableOrDisable(slugs), tags: tagFilter })
  .refine(hasOneKey, 'must have exactly one of "enable", "disable" and "tags".');

/** The filters as people write them. A bare list means `enable`. */
export const filtersSchema = z.strictObject({
  toolkits: z
    .union([slugs, toolkitTable], {
      error: 'must be a list such as ["github"], or a table with "enable" or "disable".',
    })
    .optional()
    .describe('The apps that may be used. With none named, all'),
  tools: z.record(z.string(), toolRule).optional().describe('For each toolkit, the tools that may be used'),
  tags: tagFilter,
});

export interface Selection<Item> {
  enable?: Item[] | undefined;
  disable?: Item[] | undefined;
}

/** The filters with every slug checked and spelled as the catalog spells it. */
export interface Filters {
  toolkits: Selection<string>;
  tools: Record<string, Selection<string> & { tags?: Selection<Tag> }>;
  tags: Selection<Tag>;
  /** The vendors' servers that a rule about their app leaves out. It is worked out from the rest. */
  vendorsHeldBack?: string[];
}

/** `place` goes before the names of fields in errors. */
export function resolveFilters(
  names: Names,
  written: z.output<typeof filtersSchema>,
  place: string,
): Filters {
  const tools: Filters['tools'] = {};
  for (const [slug, rule] of Object.entries(written.tools ?? {})) {
    const param = `${place}tools.${slug}`;
    const toolkit = names.toolkit(slug, param);
    if (Object.hasOwn(tools, toolkit))
      throw invalidField(param, 'is also listed in another letter case. Keep one.');
    tools[toolkit] = rule.tags
      ? { tags: selection(rule.tags) }
      : respell(rule, (tool) => names.toolIn(toolkit, tool, param));
  }
  const toolkits = selection(written.toolkits);
  const spell = toolkits.enable ? 'enabledToolkit' : 'toolkit';
  return {
    toolkits: respell(toolkits, (slug) => names[spell](slug, `${place}toolkits`)),
    tools,
    tags: selection(written.tags),
  };
}

export function allowsToolkit({ toolkits, vendorsHeldBack }: Filters, slug: string): boolean {
  return selects(toolkits, [slug]) && !vendorsHeldBack?.includes(slug);
}

/** Composio's precedence: the toolkit; then its `enable` list, which is exact; then its `disable` list and tags. */
export function allowsTool(filters: Filters, { toolkit, tool }: CatalogEntry): boolean {
  if (toolkit.isLocal) return true;
  if (!allowsToolkit(filters, toolkit.slug)) return false;
  const rule = filters.tools[toolkit.slug] ?? {};
  if (rule.enable) return rule.enable.includes(tool.slug);
  return selects(rule, slugsOf(tool)) && selects(rule.tags ?? filters.tags, tool.tags);
}

/** Whether anything narrows a toolkit down to some of its tools. */
export function hasToolFilter({ tools, tags }: Filters, slug: string): boolean {
  const rule = tools[slug] ?? {};
  return [rule, rule.tags ?? tags].some(
    ({ enable, disable }) => enable !== undefined || Boolean(disable?.length),
  );
}

function selects<Item>({ enable, disable }: Selection<Item>, items: Item[]): boolean {
  const has = (item: Item): boolean => items.includes(item);
  return (enable?.some(has) ?? true) && !disable?.some(has);
}

function selection<Item>(written: Item[] | Selection<Item> = {}): Selection<Item> {
  return Array.isArray(written) ? { enable: written } : written;
}

function respell({ enable, disable }: Selection<string>, spell: (slug: string) => string): Selection<string> {
  return { ...(enable && { enable: enable.map(spell) }), ...(disable && { disable: disable.map(spell) }) };
}
