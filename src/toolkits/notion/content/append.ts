import type { App } from '../../../engine/toolkit/app.ts';
import { path } from '../../../engine/toolkit/path.ts';
import type { ToolData } from '../../../engine/toolkit/tool.ts';
import { type Item, type List, sendWithRetries, withProgressNote } from '../api.ts';
import { bytesOf, inBatches, MAX_BYTES, MAX_ITEMS } from './batches.ts';
import type { Block } from './rich-text.ts';

/** In one request: how many levels of children a block may bring, and how many blocks there may be in all. */
const MAX_NESTING = 2;
const MAX_BLOCKS = 1000;

const contentOf = (block: Block): ToolData => (block[block.type] ?? {}) as ToolData;
const childrenIn = (block: Block): Block[] => (contentOf(block).children ?? []) as Block[];
const countOf = (block: Block): number => childrenIn(block).reduce((sum, child) => sum + countOf(child), 1);
const weightOf = (block: Block): number => Math.max(bytesOf(block) / MAX_BYTES, countOf(block) / MAX_BLOCKS);

function fits(block: Block, levels: number): boolean {
  const children = childrenIn(block);
  if (children.length === 0) return true;
  return levels > 0 && children.length <= MAX_ITEMS && children.every((child) => fits(child, levels - 1));
}

/** What can go in one request, and the children that must follow once the block has an id. */
function split(block: Block): { now: Block; later: Block[] } {
  // Notion refuses empty columns, so a column list cannot be split. It is sent whole, even if it may be too large.
  if (block.type === 'column_list' || (fits(block, MAX_NESTING) && weightOf(block) <= 1))
    return { now: block, later: [] };
  const children = childrenIn(block);
  const firstRow = block.type === 'table' ? children.slice(0, 1) : undefined;
  return {
    now: { ...block, [block.type]: { ...contentOf(block), children: firstRow } },
    later: children.slice(firstRow?.length),
  };
}

async function* append(app: App, parent: string, blocks: Block[], start?: string): AsyncGenerator<Item> {
  if (blocks.length === 0) return;
  let after = start;
  for (const batch of inBatches(blocks.map(split), ({ now }) => weightOf(now))) {
    const { results } = await sendWithRetries<List>(app, {
      method: 'PATCH',
      path: path`/v1/blocks/${parent}/children`,
      body: { children: batch.map(({ now }) => now), after },
    });
    // After an insertion, the reply lists the new blocks and then the existing blocks that follow them.
    const added = results.slice(0, batch.length);
    yield* added;
    for (const [index, { id }] of added.entries())
      await Array.fromAsync(append(app, id, batch[index]?.later ?? []));
    after &&= added.at(-1)?.id;
  }
}

/** Adds blocks of any number and depth, in as many requests as Notion's limits call for. Returns the top ones. */
export async function appendBlocks(app: App, parent: string, blocks: Block[], after?: string): Promise<List> {
  const results: Item[] = [];
  try {
    for await (const block of append(app, parent, blocks, after)) results.push(block);
  } catch (error) {
    if (results.length === 0) throw error;
    throw withProgressNote(
      error,
      `${results.length} of the ${blocks.length} blocks were added, some perhaps without their children. Read the page before adding the rest.`,
    );
  }
  return { object: 'list', results, next_cursor: null, has_more: false };
}
