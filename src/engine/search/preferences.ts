import { TAGS, type Tag, type Tool } from '../toolkit/tool.ts';
import type { Intent } from './intent.ts';
import { WEIGHTS } from './weights.ts';

// What a tool's score is multiplied by, whatever words it matched.

export function bitsOf(tags: Tag[]): number {
  return tags.reduce((bits, tag) => bits | (1 << TAGS.indexOf(tag)), 0);
}

const READS = bitsOf(['readOnlyHint']);
const WRITES = bitsOf(['createHint', 'updateHint', 'destructiveHint']);

/** The place in the catalog at which an app has half of the first one's advantage. */
const HALF_AS_POPULAR = 8;

/** A tool's factor for every request. */
export function priorOf({ isCompiled, isImportant }: Tool): number {
  return (isCompiled ? 1 : WEIGHTS.handWritten) * (isImportant ? WEIGHTS.important : 1);
}

/** For each of the toolkits that are searched, which are in the catalog's order. */
export function appFactors(
  { apps, implied }: Intent,
  slugs: string[],
  connected: ReadonlySet<string>,
): number[] {
  if (apps.named.length > 0) {
    // Beside the named toolkits there may be servers for a part of one, which may be all that has an account.
    const hasAccount = apps.named.some(({ slug }) => slug !== undefined && connected.has(slug));
    return slugs.map((slug) => (!hasAccount && connected.has(slug) ? WEIGHTS.connected : 1));
  }
  const connectedHint = Math.max(0, ...Array.from(connected, (slug) => implied.get(slug) ?? 0));
  let connectedSoFar = 0;

  return slugs.map((slug, at) => {
    // To whoever has connected them, those apps are the most popular.
    const place = connected.has(slug) ? connectedSoFar++ : at;
    const hint = implied.get(slug) ?? 0;
    const popularity = 1 + ((WEIGHTS.popular - 1) * HALF_AS_POPULAR) / (HALF_AS_POPULAR + place);
    const factor = connected.has(slug) ? popularity * WEIGHTS.connected : popularity;
    if (hint === 0) return factor;
    // For someone who has connected Outlook, "my inbox" speaks against Gmail.
    const hasConnectedRival = hint <= connectedHint && !connected.has(slug);
    return factor * (hasConnectedRival ? WEIGHTS.implied / WEIGHTS.connected : WEIGHTS.implied) ** hint;
  });
}

/** For each set of tags, by its bits. */
export function tagFactors({ verb }: Intent): Float32Array {
  const wanted = bitsOf(verb?.tags ?? []);
  return new Float32Array(1 << TAGS.length).map((_, tags) => {
    if (wanted === 0 || wanted & tags) return 1;
    return wanted & WRITES && !(tags & READS) ? WEIGHTS.otherWrite : WEIGHTS.wrongAction;
  });
}
