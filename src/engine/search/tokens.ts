import type { Catalog } from '../catalog/catalog.ts';
import { appsNamedAt } from './app-names.ts';
import { type Passage, passagesOf } from './passages.ts';
import { DETERMINERS, PLACE_WORDS } from './vocabulary/grammar.ts';
import { isVerb, joinPhrases, split, type Word, wordOf } from './words.ts';

/** A word in its place in a request. */
export interface Token {
  word: Word;
  role: Passage['role'];
  /** Capitalised in the middle of a sentence. */
  isProperName: boolean;
  /** In a phrase such as "in the hiring database": it says where to act, not what to act on. */
  isPlace: boolean;
  /** The toolkits whose name it is part of. The words of one name share one array. */
  apps: string[];
}

export function tokensOf(
  request: string,
  catalog: Catalog | undefined,
  respell: (word: string) => string,
): Token[] {
  // In a request that is all in title case, capitals say nothing.
  const hasLowerCase = /(?<![\p{L}'’])\p{Ll}{3}/u.test(request);

  return passagesOf(request).flatMap(({ text, role }) => {
    const typed = split(text);
    const lower = typed.map((word) =>
      role === 'instruction' && !isCapitalised(word) ? respell(word.toLowerCase()) : word.toLowerCase(),
    );
    let at = 0;
    let isPlace = false;
    let name = { slugs: [] as string[], end: 0 };

    return joinPhrases(lower).map((word) => {
      if (at >= name.end) {
        const { slugs = [], length = 0 } = appsNamedAt(catalog, lower, at) ?? {};
        name = { slugs, end: at + length };
      }
      const isProperName = at > 0 && hasLowerCase && isCapitalised(typed[at]);
      if (word.isStopWord && !DETERMINERS.has(word.text))
        isPlace = PLACE_WORDS.has(word.text) || word.text === 'from';
      else if (DETERMINERS.has(word.text) && !wordOf(lower[at - 1] ?? '').isStopWord) isPlace = false;
      else if (lower[at - 1] === 'to' && isVerb(word) && word.things.length === 0) isPlace = false;
      at += word.length;
      return { word, role, isProperName, isPlace, apps: name.slugs };
    });
  });
}

function isCapitalised(word = ''): boolean {
  return /^\p{Lu}\p{Ll}/u.test(word);
}
