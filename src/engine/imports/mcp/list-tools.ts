import type { Client } from '@modelcontextprotocol/client';
import { z } from 'zod';
import { sizeOf } from '../../../base/fit.ts';
import { type Limits, tooLarge } from '../../../base/limits.ts';
import { invalidDescription } from '../../openapi/read.ts';

const MAX_TOOLS = 5000;
const MAX_PAGES = 500;

/** Loose, so that one faulty tool does not lose the others. */
const pageSchema = z.object({ tools: z.array(z.unknown()), nextCursor: z.string().nullish() });

export interface Listing {
  /** What the server says of itself. */
  title: string | undefined;
  description: string | undefined;
  tools: unknown[];
  notes: string[];
}

export async function listTools(client: Client, limits: Limits): Promise<Listing> {
  const info = client.getServerVersion();
  const description = info?.description ?? client.getInstructions();
  const listing: Listing = { title: info?.title ?? info?.name, description, tools: [], notes: [] };
  const cursors = new Set<string>();
  let size = 0;
  for (let params = {}; ; ) {
    const { tools, nextCursor } = await client.request({ method: 'tools/list', params }, pageSchema);
    size += sizeOf(tools);
    if (size > limits.description_bytes) throw tooLarge('The list of tools', limits, 'description_bytes');
    if (listing.tools.length + tools.length > MAX_TOOLS || cursors.size >= MAX_PAGES)
      throw invalidDescription(
        `The server lists more than ${MAX_TOOLS} tools or ${MAX_PAGES} pages of them.`,
      );
    listing.tools.push(...tools);
    if (!nextCursor) return listing;
    if (cursors.has(nextCursor)) {
      listing.notes.push('The server gave the same cursor twice, so its list of tools may be incomplete.');
      return listing;
    }
    cursors.add(nextCursor);
    params = { cursor: nextCursor };
  }
}
