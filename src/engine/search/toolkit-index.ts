import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Tool } from '../toolkit/tool.ts';
import type { Toolkit } from '../toolkit/toolkit.ts';
import { mentionsOfApp, mentionsOfTool } from './mentions.ts';
import { Postings, PostingsDraft } from './postings.ts';
import { bitsOf, priorOf } from './preferences.ts';

/** How long indexing may hold the event loop. */
const SLICE_MS = 8;

/** Document `n` is `tools[n]`. One more follows them: the app itself. */
export interface ToolkitIndex {
  toolkit: Toolkit;
  tools: Tool[];
  tagBits: Uint8Array;
  priors: Float32Array;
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
    tagBits: Uint8Array.from(tools, ({ tags }) => bitsOf(tags)),
    priors: Float32Array.from(tools, priorOf),
    postings: new Postings(draft),
  };
}
