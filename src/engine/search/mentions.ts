import type { Tool } from '../toolkit/tool.ts';
import type { Toolkit } from '../toolkit/toolkit.ts';
import { examplesOf } from './examples/index.ts';
import type { Mention } from './postings.ts';
import { WEIGHTS } from './weights.ts';
import { contentWords, pairOf, type Term, type Word } from './words.ts';

/** A description says what the tool does first. The rest is fine print. */
const INDEXED_CHARACTERS = 400;

/**
 * In content words. BM25 compares a text's length with the average of its collection; comparing it with a fixed
 * length keeps toolkits that were indexed apart on one scale.
 */
const TYPICAL_LENGTH = { name: 3, description: 12, keywords: 10, examples: 20 };

type Field = keyof typeof TYPICAL_LENGTH;

/** What each term says about a tool, by BM25F. */
export function mentionsOfTool(toolkit: Toolkit, tool: Tool): Map<Term, Mention> {
  // Every tool of an app is about that app, whether or not its author said so.
  const ownNames = [toolkit.slug, toolkit.name.toLowerCase()];
  const wordsOf = (text: string): Word[] => contentWords(text).filter(({ text }) => !ownNames.includes(text));
  const hasPrefix = tool.slug.startsWith(`${toolkit.slug.toUpperCase()}_`);
  const name = wordsOf(hasPrefix ? tool.slug.slice(toolkit.slug.length) : tool.slug);

  const mentions = new Map<Term, Mention>();
  count(mentions, 'name', [name]);
  count(mentions, 'description', [wordsOf(tool.description.slice(0, INDEXED_CHARACTERS))]);
  count(mentions, 'keywords', [wordsOf(tool.keywords ?? '')]);
  count(mentions, 'examples', examplesOf(tool.slug).map(wordsOf));

  const distinct = new Set(name.map(({ things, actions, stem }) => things[0] ?? actions[0] ?? stem));
  for (const term of distinct) mentionIn(mentions, term).nameShare = 1 / distinct.size;
  return saturate(mentions);
}

/** What each term says about the app as a whole. */
export function mentionsOfApp({ name, aliases = [], category, description }: Toolkit): Map<Term, Mention> {
  const mentions = new Map<Term, Mention>();
  count(mentions, 'name', [contentWords(name)]);
  count(mentions, 'keywords', [...aliases, category].map(contentWords));
  count(mentions, 'description', [contentWords(description.slice(0, INDEXED_CHARACTERS))]);
  return saturate(mentions);
}

function count(mentions: Map<Term, Mention>, field: Field, texts: Word[][]): void {
  const length = texts.reduce((sum, words) => sum + words.length, 0);
  const { lengthPenalty } = WEIGHTS;
  const weight = WEIGHTS[field] / (1 - lengthPenalty + (lengthPenalty * length) / TYPICAL_LENGTH[field]);
  const add = (term: Term | undefined): void => {
    if (term !== undefined) mentionIn(mentions, term).strength += weight;
  };
  const isAsPeopleAsk = field === 'name' || field === 'examples';

  for (const words of texts) {
    for (const [at, word] of words.entries()) {
      add(word.stem);
      add(word.root);
      word.things.forEach(add);
      // Further into a sentence, "list" or "report" is seldom what the tool does.
      if (at === 0 || field === 'name' || field === 'keywords') word.actions.forEach(add);
      if (!isAsPeopleAsk) continue;
      const previous = words[at - 1];
      add(word.form);
      add(previous && pairOf(previous, word));
    }
  }
}

function mentionIn(mentions: Map<Term, Mention>, term: Term): Mention {
  let mention = mentions.get(term);
  if (!mention) {
    mention = { strength: 0, nameShare: 0 };
    mentions.set(term, mention);
  }
  return mention;
}

function saturate(mentions: Map<Term, Mention>): Map<Term, Mention> {
  for (const mention of mentions.values()) mention.strength /= mention.strength + WEIGHTS.saturation;
  return mentions;
}
