// What becomes of a server's tools when it lists them again. Nothing here reads or writes the database.

import { hash } from 'node:crypto';
import { canonical, readJson } from '../../../base/json.ts';
import type { ToolsRow } from '../../catalog/rows.ts';
import type { ToolFacts } from '../../openapi/compiled.ts';
import type { ListedTool } from '../listing.ts';

const MAX_GONE = 500;
const SUFFIX_LENGTH = 7;

export interface ToolList {
  /** What agents get. */
  accepted: ListedTool[];
  waiting: ListedTool[];
  gone: ListedTool[];
}

export const EMPTY_LIST: ToolList = { accepted: [], waiting: [], gone: [] };

type ListColumns = Pick<ToolsRow, 'tools' | 'details' | 'tool_count' | 'size' | 'waiting' | 'gone'>;

export function listIn({ tools, details, waiting, gone }: ListColumns): ToolList {
  const bySlug = readJson(details);
  return {
    accepted: (readJson(tools) as ToolFacts[]).map((facts) => ({ ...facts, details: bySlug[facts.slug] })),
    waiting: readJson(waiting ?? '[]'),
    gone: readJson(gone ?? '[]'),
  };
}

export function columnsOf({ accepted, waiting, gone }: ToolList): ListColumns {
  const tools = JSON.stringify(accepted.map(({ details: _details, ...facts }) => facts));
  const details = JSON.stringify(Object.fromEntries(accepted.map((tool) => [tool.slug, tool.details])));
  return {
    tools,
    details,
    tool_count: accepted.length,
    size: tools.length + details.length,
    waiting: waiting.length > 0 ? JSON.stringify(waiting) : null,
    gone: gone.length > 0 ? JSON.stringify(gone) : null,
  };
}

/** A hash of all that an agent would be told of the tool. The order of a schema's keys does not count. */
export function fingerprintOf({ description, tags, details }: ListedTool): string {
  return `chg_${hash('sha256', canonical([description, tags, details])).slice(0, 32)}`;
}

/** The accepted or gone tools, by the server's name for them. */
export function knownTools({ accepted, gone }: ToolList): Map<string, ListedTool> {
  return new Map([...gone, ...accepted].map((tool) => [tool.details.name, tool]));
}

/** The list once the server has `offered` these tools. A new or changed one waits, unless `accepts` its fingerprint. */
export function afterOffer(
  before: ToolList,
  offered: ListedTool[],
  accepts: (fingerprint: string) => boolean,
): ToolList {
  const known = knownTools(before);
  const after: ToolList = { accepted: [], waiting: [], gone: [] };
  for (const tool of withStableSlugs(before, offered)) {
    const earlier = known.get(tool.details.name);
    known.delete(tool.details.name);
    const fingerprint = fingerprintOf(tool);
    if ((earlier && fingerprintOf(earlier) === fingerprint) || accepts(fingerprint)) {
      after.accepted.push(tool);
      continue;
    }
    after.waiting.push(tool);
    // A tool that admits to doing more is held to that at once, or it would go on passing a read-only filter.
    if (earlier)
      after.accepted.push(riskOf(tool) > riskOf(earlier) ? { ...earlier, tags: tool.tags } : earlier);
  }
  return { ...after, gone: [...known.values()].slice(-MAX_GONE) };
}

/** What the server last offered. */
export function offerIn({ accepted, waiting }: ToolList): ListedTool[] {
  return [...new Map([...accepted, ...waiting].map((tool) => [tool.details.name, tool])).values()];
}

/** Rules name tools by slug. So a tool keeps the slug that it had, and a new tool never gets another's. */
function withStableSlugs(before: ToolList, offered: ListedTool[]): ListedTool[] {
  const slugs = new Map(
    [...before.waiting, ...knownTools(before).values()].map(({ slug, details }) => [details.name, slug]),
  );
  const taken = new Set(slugs.values());
  return offered.map((tool) => {
    const { name } = tool.details;
    let slug = slugs.get(name) ?? tool.slug;
    for (let round = 0; !slugs.has(name) && taken.has(slug); round++) {
      const suffix = hash('sha256', `${name} ${round}`).slice(1, SUFFIX_LENGTH).toUpperCase();
      slug = `${tool.slug.slice(0, 42)}_${suffix}`;
    }
    taken.add(slug);
    return { ...tool, slug };
  });
}

function riskOf({ tags }: ListedTool): number {
  if (tags.includes('destructiveHint')) return 2;
  return tags.includes('readOnlyHint') ? 0 : 1;
}
