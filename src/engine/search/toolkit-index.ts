import { setImmediate as nextTurn } from 'node:timers/promises';
import { TAGS, type Tag, type Tool } from '../toolkit/tool.ts';
import type { Toolkit } from '../toolkit/toolkit.ts';
import { mentionsOfApp, mentionsOfTool } from './mentions.ts';
import { Postings, PostingsDraft } from './postings.ts';

/** How long indexing may hold the event loop. */
const SLICE_MS = 8;

/** A tool's traits are one bit for each of its tags, and this one. */
export const HAND_WRITTEN = 1 << TAGS.length;

export function bitsOf(tags: Tag[]): number {
  return tags.reduce((bits, tag) => bits | (1 << TAGS.indexOf(tag)), 0);
}

/** Document `n` is `tools[n]`. One more follows them: the app itself. */
export interface ToolkitIndex {
  toolkit: Toolkit;
  tools: Tool[];
  traits: Uint8Array;
  postings: Postings;
}

const indexes = new WeakMap<Toolkit, Promise<ToolkitIndex>>();
let sliceEnd = 0;

/** Each toolkit is indexed once, when a search first may find its tools, whichever catalogs hold it. */
export async function indexesOf(toolkits: Toolkit[]): Promise<ToolkitIndex[]> {
  const ready: ToolkitIndex[] = [];
  for (const toolkit of toolkits) {
    let index = indexes.get(toolkit);
    if (!index) {
      index = build(toolkit);
      indexes.set(toolkit, index);
      index.catch(() => indexes.delete(toolkit));
    }
    ready.push(await index);
  }
  return ready;
}

async function build(toolkit: Toolkit): Promise<ToolkitIndex> {
  const { tools } = toolkit;
  const draft = new PostingsDraft();
  for (const [document, tool] of tools.entries()) {
    draft.add(document, mentionsOfTool(toolkit, tool));
    if (performance.now() > sliceEnd) {
      await nextTurn();
      sliceEnd = performance.now() + SLICE_MS;
    }
  }
  draft.add(tools.length, mentionsOfApp(toolkit));
  return {
    toolkit,
    tools,
    traits: Uint8Array.from(tools, (tool) => bitsOf(tool.tags) | (tool.isCompiled ? 0 : HAND_WRITTEN)),
    postings: new Postings(draft),
  };
}
