import { distance } from 'fastest-levenshtein';

/** Names are short. Comparing more of a long input would only cost time. */
const COMPARED_LENGTH = 100;

/** The candidates most like `name`, best first. */
export function nearest(name: string, candidates: Iterable<string>, count: number): string[] {
  const typed = name.slice(0, COMPARED_LENGTH).toLowerCase();
  return Array.from(candidates, (candidate) => {
    const known = candidate.toLowerCase();
    const edits = distance(typed, known);
    // A part of a name, such as "claude" of "claude-code", costs at most one typo in three letters.
    return { candidate, edits, cost: known.includes(typed) ? Math.min(edits, typed.length / 3) : edits };
  })
    .sort((a, b) => a.cost - b.cost || a.edits - b.edits)
    .slice(0, count)
    .map(({ candidate }) => candidate);
}

/** A sentence to append to an error, with its leading space; empty when there is nothing to suggest. */
export function didYouMean(name: string, candidates: Iterable<string>): string {
  const [best] = nearest(name, candidates, 1);
  return best === undefined ? '' : ` Did you mean "${best}"?`;
}

/** Whether at most two slips of the hand would make `known` into `typed`. */
export function isTypoOf(typed: string, known: string): boolean {
  return distance(typed.slice(0, COMPARED_LENGTH).toLowerCase(), known.toLowerCase()) <= 2;
}

/** Whether one name is a part of the other, or at least half of their letters agree. */
export function resembles(name: string, candidate: string): boolean {
  const [typed, known] = [name.slice(0, COMPARED_LENGTH).toLowerCase(), candidate.toLowerCase()];
  const mostEdits = Math.max(typed.length, known.length) / 2;
  return typed.includes(known) || known.includes(typed) || distance(typed, known) <= mostEdits;
}
