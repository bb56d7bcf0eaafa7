import { findRow } from '../../base/database/queries.ts';
import { readJson } from '../../base/json.ts';
import type { Parts } from '../../base/parts.ts';
import { compileListing, type Listing } from '../mcp-servers/listing.ts';
import {
  afterOffer,
  columnsOf,
  EMPTY_LIST,
  fingerprintOf,
  knownTools,
  listIn,
  type ToolList,
} from '../mcp-servers/lists/tool-list.ts';
import type { About } from '../openapi/compiled.ts';
import { plainLineOf } from '../openapi/prose.ts';
import { invalidDescription } from '../openapi/read.ts';
import type { Draft, ImportSummary } from './imports.ts';

const NAMED_IN_NOTE = 20;

/** The toolkit of an MCP server's listing. An import is an admin's own act, so it takes the tools as they are now. */
export async function draftOfListing(
  { db, limits }: Parts<'db' | 'limits'>,
  about: About,
  listing: Listing,
  { name, before }: { name: string | undefined; before: ImportSummary | undefined },
): Promise<Draft> {
  const { tools, report } = await compileListing(about.slug, listing, limits);
  if (tools.length === 0) {
    const [first] = report.skipped;
    const why = first ? `For ${first.operation}: ${first.reason}` : 'It lists none.';
    throw invalidDescription(`The server has no tool that can be used. ${why}`);
  }
  const row = before?.listed_at && (await findRow(db, 'imports', { id: before.id }));
  const earlier = row ? listIn(row) : EMPTY_LIST;
  const list = afterOffer(earlier, tools, () => true);
  const columns = columnsOf(list);
  return {
    about: {
      ...about,
      name: name ?? (plainLineOf(listing.title, 80) || about.name),
      description: plainLineOf(listing.description, 200) || about.description,
    },
    report: { ...report, notes: [...(row ? changesIn(earlier, list) : []), ...report.notes] },
    tools: readJson(columns.tools),
    details: columns.details,
    gone: columns.gone,
  };
}

function changesIn(before: ToolList, after: ToolList): string[] {
  const known = knownTools(before);
  const changed = after.accepted.filter((tool) => {
    const earlier = known.get(tool.details.name);
    return !earlier || fingerprintOf(earlier) !== fingerprintOf(tool);
  });
  if (changed.length === 0) return [];
  const named = changed.slice(0, NAMED_IN_NOTE).map(({ slug }) => slug);
  const others = changed.length > named.length ? ` and ${changed.length - named.length} more` : '';
  return [`This import accepted new or changed tools: ${named.join(', ')}${others}.`];
}
