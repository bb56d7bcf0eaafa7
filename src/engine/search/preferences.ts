import { TAGS, type Tag, type Tool } from '../toolkit/tool.ts';
import type { Intent } from './intent.ts';
import { WEIGHTS } from './weights.ts';

// What a tool's score is multiplied by, whatever words it matched.

export function bitsOf(tags: Tag[]): number {
  return tags.reduce((bits, tag) => bits | (1 << TAGS.indexOf(tag)), 0);
}

const READS = bitsOf(['readOnlyHint']);
const WRITES = bitsOf(['createHint', 'updateHint', 'destructiveHint']);

/** A tool's factor for every request. Hand-written tools rank higher, and so do those with many examples. */
export function priorOf({ examples = [], isCompiled }: Tool): number {
  return (isCompiled ? 1 : WEIGHTS.handWritten) * (1 + examples.length) ** WEIGHTS.popularity;
}

/** For each toolkit, by its slug. */
export function appFactors(
  { apps, implied }: Intent,
  connected: ReadonlySet<string>,
): (slug: string) => number {
  const hasNamedApp = [...apps.values()].includes('named');
  // The apps that a request implies most are of one kind, and any of them would do.
  const isLikeliest = (slug: string): boolean => implied.get(slug) === 1;
  const hasOneConnected = [...connected].some(isLikeliest);

  return (slug) => {
    const naming = apps.get(slug);
    const connection = connected.has(slug) ? WEIGHTS.connected : 1;
    // A named app overrides what the words imply: "an issue in Jira" does not favour GitHub.
    if (hasNamedApp) return connection * (naming === 'named' ? WEIGHTS.named : 1);
    if (hasOneConnected && isLikeliest(slug))
      return connected.has(slug) ? WEIGHTS.likelyAndConnected : WEIGHTS.rival;
    const hint = implied.get(slug);
    return connection * (naming ? WEIGHTS.mentioned : 1) * (hint === undefined ? 1 : WEIGHTS.implied ** hint);
  };
}

/** For each set of tags, by its bits. */
export function tagFactors({ verb }: Intent): Float32Array {
  const wanted = bitsOf(verb?.tags ?? []);
  return new Float32Array(1 << TAGS.length).map((_, tags) => {
    if (wanted === 0) return tags & WRITES ? WEIGHTS.unaskedWrite : 1;
    if (wanted & tags) return 1;
    return wanted & WRITES && !(tags & READS) ? WEIGHTS.otherWrite : WEIGHTS.wrongAction;
  });
}
