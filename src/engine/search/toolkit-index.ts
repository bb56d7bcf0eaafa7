import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Tool } from '../toolkit/tool.ts';
import type { Toolkit } from '../toolkit/toolkit.ts';
import { type Mentions, mentionsOfApp, mentionsOfTool } from './mentions.ts';
import { bitsOf, priorOf } from './preferences.ts';
import { ROW, RowBuffer, TermTable } from './term-table.ts';
import type { Term } from './words.ts';

/** A fraction from 0 to 1 is stored as a whole number up to this. */
export const STEPS = 1000;
/** How long indexing may hold the event loop. */
const SLICE_MS = 8;

/** Document `n` is `tools[n]`. One more follows them: the app itself. */
export interface ToolkitIndex {
  toolkit: Toolkit;
  tools: Tool[];
  tagBits: Uint8Array;
  priors: Float32Array;
  highestPrior: number;
  /** A row is a document, and the strength and name share of the term's mention there. */
  postings: TermTable;
}

const indexes = new WeakMap<Toolkit, Promise<ToolkitIndex>>();
let sliceEnd = 0;

/** A toolkit is indexed once, whichever catalogs hold it. */
export function indexOf(toolkit: Toolkit): Promise<ToolkitIndex> {
  let index = indexes.get(toolkit);
  if (!index) {
    index = build(toolkit);
    indexes.set(toolkit, index);
    index.catch(() => indexes.delete(toolkit));
  }
  return index;
}

/** Whether the app as a whole mentions the term, or one of the tools that count does. */
export function hasTerm(
  { tools, postings }: ToolkitIndex,
  term: Term,
  counts: (tool: Tool) => boolean,
): boolean {
  const { starts, rows } = postings;
  const slot = postings.slotOf(term);
  for (let row = starts[slot] ?? 0, end = starts[slot + 1] ?? 0; row < end; row += ROW) {
    const tool = tools[rows[row] ?? 0];
    if (!tool || counts(tool)) return true;
  }
  return false;
}

async function build(toolkit: Toolkit): Promise<ToolkitIndex> {
  const { tools } = toolkit;
  const gathered = new RowBuffer();
  function add(document: number, mentions: Mentions): void {
    mentions.forEach(({ strength, nameShare }, term) => {
      gathered.add(term, document, Math.ceil(strength * STEPS), Math.floor(nameShare * STEPS));
    });
  }

  for (const [document, tool] of tools.entries()) {
    if (!tool.aliasOf) add(document, mentionsOfTool(toolkit, tool));
    if (performance.now() > sliceEnd) {
      await nextTurn();
      sliceEnd = performance.now() + SLICE_MS;
    }
  }
  add(tools.length, mentionsOfApp(toolkit));
  const priors = Float32Array.from(tools, priorOf);
  return {
    toolkit,
    tools,
    tagBits: Uint8Array.from(tools, ({ tags }) => bitsOf(tags)),
    priors,
    highestPrior: priors.reduce((highest, prior) => Math.max(highest, prior), 0),
    postings: new TermTable(gathered, tools.length),
  };
}
