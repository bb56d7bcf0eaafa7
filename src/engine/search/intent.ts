import type { Catalog } from '../catalog/catalog.ts';
import { appsIn, type Naming } from './named-apps.ts';
import { type NounPhrase, type Token, tokensOf } from './tokens.ts';
import { verbOf } from './verb.ts';
import { WEIGHTS } from './weights.ts';
import { isKnown, type Word } from './words.ts';

/** What a request asks for. */
export interface Intent {
  /** Its content words in order, each with a weight from 0 to 1. */
  words: (NounPhrase & { word: Word; weight: number })[];
  /** Words such as "who" and "my", which tell example requests apart and mean nothing in a description. */
  smallWords: Word[];
  verb: Word | undefined;
  /** By toolkit slug. */
  apps: Map<string, Naming>;
  /** By toolkit slug: how strongly the words imply it, up to 1. */
  implied: Map<string, number>;
}

/** `respell` may correct a lower-case word. */
export function intentOf(request: string, catalog?: Catalog, respell = (word: string) => word): Intent {
  const tokens = tokensOf(request, catalog, respell);
  const instruction = tokens.filter(({ role }) => role === 'instruction');
  const verb = verbOf(instruction);
  const apps = appsIn(tokens, verb);
  const words: Intent['words'] = [];
  const implied: Intent['implied'] = new Map();
  let fade = 1;

  for (const token of tokens.filter(({ word }) => !word.isStopWord)) {
    const { word, isPlace, article, implies } = token;
    const isAppName = token.apps.some((slug) => apps.has(slug)) && !isKnown(word, implies);
    const weight = fade * (isAppName ? WEIGHTS.appName : weightOf(token));
    words.push({ word, weight, isPlace, article });
    const hint =
      word === verb ? WEIGHTS.verbHint : weight * (isPlace && !word.isTime ? WEIGHTS.placeHint : 1);
    for (const { slug } of implies) implied.set(slug, hint + (implied.get(slug) ?? 0));
    // Once a request has said what it acts on, it goes on to names and topics.
    if (fade < 1 || (implies.length > 0 && !word.isTime)) fade *= WEIGHTS.fading;
  }
  const strongest = Math.max(1, ...implied.values());
  return {
    words,
    smallWords: instruction.map(({ word }) => word).filter(({ isSmall }) => isSmall),
    verb,
    apps,
    implied: new Map(Array.from(implied, ([slug, weight]) => [slug, weight / strongest])),
  };
}

function weightOf({ word, role, isProperName }: Token): number {
  if (role !== 'instruction' || /^\d+$/.test(word.text)) return WEIGHTS.freeText;
  if (word.isTime) return WEIGHTS.time;
  return isProperName ? WEIGHTS.properName : 1;
}
