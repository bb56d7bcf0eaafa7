import type { Tool } from '../toolkit/tool.ts';
import type { Toolkit } from '../toolkit/toolkit.ts';
import { type Intent, intentOf } from './intent.ts';
import { WEIGHTS } from './weights.ts';
import { contentWords, type Term, type Word } from './words.ts';

/** What one term says about one document. Both are from 0 to 1. */
interface Mention {
  strength: number;
  /** The share of the document's name that the term accounts for. */
  nameShare: number;
}

export type Mentions = Map<Term, Mention>;

/** A description starts with what the tool does. The details after that would only add noise. */
const INDEXED_CHARACTERS = 400;

/**
 * In content words. BM25 compares a text's length with the average of its collection; comparing it with a fixed
 * length keeps toolkits that were indexed apart on one scale.
 */
const TYPICAL_LENGTH = { name: 3, description: 12, keywords: 10, examples: 20 };

type Field = keyof typeof TYPICAL_LENGTH;

/** What each term says about a tool, by BM25F. */
export function mentionsOfTool(toolkit: Toolkit, tool: Tool): Mentions {
  // The app's name is left out, so that a tool whose text happens to name its app does not outrank the app's other
  // tools.
  const ownNames = [toolkit.slug, toolkit.name.toLowerCase(), ...(toolkit.sameAppAs ?? [])];
  const wordsOf = (text: string): Word[] => contentWords(text).filter(({ text }) => !ownNames.includes(text));
  const prefix = `${toolkit.slug.toUpperCase()}_`;
  const nameOf = (slug: string): Word[] =>
    wordsOf(slug.startsWith(prefix) ? slug.slice(prefix.length) : slug);
  const name = nameOf(tool.slug);

  const mentions: Mentions = new Map();
  count(mentions, 'name', [name]);
  count(mentions, 'description', [wordsOf(tool.description.slice(0, INDEXED_CHARACTERS))]);
  count(mentions, 'keywords', [wordsOf(tool.keywords ?? ''), ...(tool.aliases ?? []).map(nameOf)]);
  countExamples(
    mentions,
    (tool.examples ?? []).map((example) => intentOf(example)),
  );
  assignNameShares(mentions, name);
  return saturate(mentions);
}

/** What each term says about the app as a whole. */
export function mentionsOfApp({
  name,
  aliases = [],
  everydayNames = [],
  category,
  description,
}: Toolkit): Mentions {
  const mentions: Mentions = new Map();
  count(mentions, 'name', [contentWords(name)]);
  count(mentions, 'keywords', [...aliases, ...everydayNames, category].map(contentWords));
  count(mentions, 'description', [contentWords(description.slice(0, INDEXED_CHARACTERS))]);
  return saturate(mentions);
}

function verbFirst({ verb, words }: Intent): Word[] {
  const others = words.map(({ word }) => word).filter((word) => word !== verb);
  return verb ? [verb, ...others] : others;
}

function countExamples(mentions: Mentions, examples: Intent[]): void {
  const weight = count(mentions, 'examples', examples.map(verbFirst));
  for (const { form } of examples.flatMap(({ smallWords }) => smallWords))
    mentionIn(mentions, form).strength += weight;
}

/** Returns what each mention counted for. */
function count(mentions: Mentions, field: Field, texts: Word[][]): number {
  const length = texts.reduce((sum, words) => sum + words.length, 0);
  const lengthPenalty = field === 'examples' ? WEIGHTS.examplesLengthPenalty : WEIGHTS.lengthPenalty;
  const weight =
    (field === 'name' ? WEIGHTS.name : 1) /
    (1 - lengthPenalty + (lengthPenalty * length) / TYPICAL_LENGTH[field]);
  const add = (term: Term | undefined): void => {
    if (term !== undefined) mentionIn(mentions, term).strength += weight;
  };
  const isWordedLikeRequest = field === 'name' || field === 'examples';

  for (const words of texts) {
    for (const [at, word] of words.entries()) {
      add(word.stem);
      add(word.root);
      word.things.forEach(add);
      // Further into a sentence, "list" or "report" is seldom what the tool does.
      if (at === 0 || field === 'name' || field === 'keywords') word.ownActions.forEach(add);
      if (isWordedLikeRequest) add(word.form);
    }
  }
  return weight;
}

/** Each word of a name gets an equal share of it, which its synonyms can claim too. */
function assignNameShares(mentions: Mentions, name: Word[]): void {
  const terms = new Set(name.map(({ things, ownActions, stem }) => things[0] ?? ownActions[0] ?? stem));
  for (const term of terms) mentionIn(mentions, term).nameShare = 1 / terms.size;
}

function mentionIn(mentions: Mentions, term: Term): Mention {
  let mention = mentions.get(term);
  if (!mention) {
    mention = { strength: 0, nameShare: 0 };
    mentions.set(term, mention);
  }
  return mention;
}

function saturate(mentions: Mentions): Mentions {
  for (const mention of mentions.values()) mention.strength /= mention.strength + WEIGHTS.saturation;
  return mentions;
}
