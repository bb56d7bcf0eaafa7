import type { Intent } from './intent.ts';
import { bitsOf, HAND_WRITTEN } from './toolkit-index.ts';
import { WEIGHTS } from './weights.ts';

const READS = bitsOf(['readOnlyHint']);
const WRITES = bitsOf(['createHint', 'updateHint', 'destructiveHint']);

/** What the scores of a toolkit's tools are multiplied by. */
export function appFactor({ apps, implied }: Intent, slug: string, isConnected: boolean): number {
  const naming = apps.get(slug);
  const connection = isConnected ? WEIGHTS.connected : 1;
  const hint = implied.get(slug) ?? 0;
  // "An issue in Jira" implies GitHub no more.
  const isOverruled = naming === undefined && apps.values().some((each) => each === 'named');
  const implication = WEIGHTS.implied * (isConnected && !isOverruled ? WEIGHTS.impliedAndConnected : 1);
  return connection * (naming ? WEIGHTS[naming] : 1) * implication ** hint;
}

/** What a tool's score is multiplied by, for each value that its traits can have. */
export function traitFactors({ tags }: Intent): Float32Array {
  const wanted = bitsOf(tags);
  return new Float32Array(2 * HAND_WRITTEN).map(
    (_, traits) => (traits & HAND_WRITTEN ? WEIGHTS.handWritten : 1) * actionFactor(wanted, traits),
  );
}

function actionFactor(wanted: number, traits: number): number {
  if (wanted === 0) return traits & WRITES ? WEIGHTS.unaskedWrite : 1;
  if (wanted & traits) return 1;
  return wanted & WRITES && !(traits & READS) ? WEIGHTS.otherWrite : WEIGHTS.wrongAction;
}
