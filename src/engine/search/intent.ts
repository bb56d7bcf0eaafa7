import type { Catalog } from '../catalog/catalog.ts';
import type { Tag } from '../toolkit/tool.ts';
import { appsNamedAt } from './app-names.ts';
import { type Passage, passagesOf } from './passages.ts';
import { DETERMINERS, PLACE_WORDS, QUESTION_WORDS } from './vocabulary/grammar.ts';
import { WEIGHTS } from './weights.ts';
import { isKnown, isVerb, joinPhrases, split, type Word, wordOf } from './words.ts';

/** What a request asks for. */
export interface Intent {
  /** Its content words in order, each with a weight from 0 to 1. */
  words: { word: Word; weight: number }[];
  /** The word that gives the order. A question has the verb "get". */
  verb: Word | undefined;
  /** The tags of the tools that do what the verb says. */
  tags: Tag[];
  /** Toolkits by slug: `named` as the place to act, or only `mentioned`. */
  apps: Map<string, 'named' | 'mentioned'>;
  /** Toolkits by slug, each with the weight of the strongest word that implies it. */
  implied: Map<string, number>;
}

interface Token {
  word: Word;
  role: Passage['role'];
  /** Capitalised in the middle of a sentence. */
  isProperName: boolean;
  /** The toolkits whose name it is part of. */
  apps: string[];
}

/** `respell` may correct a lower-case word. */
export function intentOf(request: string, catalog: Catalog, respell = (word: string) => word): Intent {
  const tokens = passagesOf(request).flatMap((passage) => tokensOf(passage, catalog, respell));
  const apps = appsIn(tokens);
  const verb = verbOf(tokens);
  const words: Intent['words'] = [];
  const implied: Intent['implied'] = new Map();
  let fade = 1;

  for (const token of tokens.filter(({ word }) => !word.isStopWord)) {
    const isAppName = token.apps.some((slug) => apps.has(slug)) && !isKnown(token.word);
    const weight = fade * (isAppName ? WEIGHTS.appName : weightOf(token));
    words.push({ word: token.word, weight });
    for (const slug of token.word.implies) implied.set(slug, Math.max(weight, implied.get(slug) ?? 0));
    // Once a request has said what it acts on, it goes on to names and topics.
    if (implied.size > 0) fade *= WEIGHTS.fading;
  }
  return { words, verb, tags: verb?.tags ?? [], apps, implied };
}

function tokensOf({ text, role }: Passage, catalog: Catalog, respell: (word: string) => string): Token[] {
  const typed = split(text);
  const isCapitalised = (word = ''): boolean => /^\p{Lu}\p{Ll}/u.test(word);
  const hasLowerCase = typed.some((word) => /^\p{Ll}{4}/u.test(word));
  const lower = typed.map((word) =>
    role === 'instruction' && !isCapitalised(word) ? respell(word.toLowerCase()) : word.toLowerCase(),
  );
  let at = 0;
  let name = { slugs: [] as string[], end: 0 };

  return joinPhrases(lower).map((word) => {
    if (at >= name.end) {
      const { slugs = [], length = 0 } = appsNamedAt(catalog, lower, at) ?? {};
      name = { slugs, end: at + length };
    }
    const isProperName = at > 0 && hasLowerCase && isCapitalised(typed[at]);
    at += word.length;
    return { word, role, isProperName, apps: name.slugs };
  });
}

function weightOf({ word, role, isProperName }: Token): number {
  if (role !== 'instruction' || /^\d+$/.test(word.text)) return WEIGHTS.freeText;
  if (word.isTime) return WEIGHTS.time;
  return isProperName ? WEIGHTS.properName : 1;
}

/** In "send the GitHub link on Slack", Slack is named and GitHub is only mentioned. */
function appsIn(tokens: Token[]): Intent['apps'] {
  const mentions = tokens.flatMap(({ word, role, apps }, at) => {
    if (apps.length === 0 || role === 'quotation' || tokens[at - 1]?.apps === apps) return [];
    // An app may share its name with an everyday word, as Monday and Calendar do.
    const isOneWord = tokens[at + 1]?.apps !== apps;
    if (isOneWord && (word.isStopWord || word.isTime || isKnown(word))) return [];
    const before = tokens.slice(0, at).findLast((token) => !DETERMINERS.has(token.word.text));
    const isPlace = PLACE_WORDS.has(before?.word.text ?? '');
    return role === 'instruction' || isPlace
      ? [{ apps, isPlace, isInstruction: role === 'instruction' }]
      : [];
  });
  const places = mentions.filter(({ isPlace, isInstruction }) => isPlace && isInstruction);
  const named = places.length > 0 ? places : mentions.filter(({ isInstruction }) => isInstruction);
  return new Map([
    ...mentions.flatMap(({ apps }) => apps.map((slug) => [slug, 'mentioned'] as const)),
    ...named.flatMap(({ apps }) => apps.map((slug) => [slug, 'named'] as const)),
  ]);
}

function verbOf(tokens: Token[]): Word | undefined {
  const instruction = tokens.filter(({ role }) => role === 'instruction');
  const opening = instruction.find(({ apps }) => apps.length === 0)?.word.text ?? '';
  if (QUESTION_WORDS.has(opening)) return wordOf('get');
  return instruction.find(({ word, isProperName }, at) => {
    const isNoun =
      DETERMINERS.has(instruction[at - 1]?.word.text ?? '') ||
      (word.things.length > 0 &&
        (instruction[at + 1]?.word.text === 'from' || at === instruction.length - 1));
    return isVerb(word) && !isProperName && (!isNoun || word.text === 'new');
  })?.word;
}
