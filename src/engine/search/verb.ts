import type { Token } from './tokens.ts';
import { DETERMINERS, QUESTION_WORDS } from './vocabulary/grammar.ts';
import { isVerb, type Word, wordOf } from './words.ts';

/** How far back an article can be and still make a word a noun, as in "the weekly sales report". */
const NOUN_PHRASE = 3;

/** The word that gives the order, if the vocabulary has it. A question has the verb "show". */
export function verbOf(tokens: Token[]): Word | undefined {
  const opening = tokens.find(({ apps }) => apps.length === 0)?.word.text ?? '';
  if (QUESTION_WORDS.has(opening)) return wordOf('show');
  const words = tokens.map(({ word }) => word);
  return tokens.find(
    ({ word, isProperName }, at) => isVerb(word) && !isProperName && !isNoun(word, words, at),
  )?.word;
}

function isNoun({ text, things }: Word, words: Word[], at: number): boolean {
  const next = words[at + 1]?.text;
  if (text === 'new' || DETERMINERS.has(next ?? '') || next === 'it') return false;
  const before = words.slice(Math.max(0, at - NOUN_PHRASE), at).findLast(({ isStopWord }) => isStopWord);
  if (DETERMINERS.has(before?.text ?? '')) return true;
  // As in "email from Ada" and "latest email".
  return things.length > 0 && (next === 'from' || (next === undefined && at > 0));
}
