import { distance } from 'fastest-levenshtein';
import { TollgateError } from '../../base/errors.ts';
import { didYouMean } from '../../base/nearest.ts';
import { type Catalog, entriesOf, isUnlisted } from '../catalog/catalog.ts';
import { whyToolIsGone } from '../catalog/removed.ts';
import type { Toolkit } from '../toolkit/toolkit.ts';

const SNAKE_CASE = /(?<![a-z\d$]|[a-z\d]_)[a-z\d]+(?:_[a-z\d]+)+/gi;
const MAX_TYPOS = 2;
/** A shorter slug is one typo away from too many words. */
const SHORTEST_MISSPELT_TOOLKIT = 5;

/** The capitalised words that begin with a toolkit's slug. This loads no toolkit, and so checks no tool. */
export function slugsIn(text: string, catalog: Catalog): string[] {
  return (text.match(SNAKE_CASE) ?? []).filter(
    (word) => isCapitals(word) && holdersOf(word, catalog).length > 0,
  );
}

/**
 * The tools that a text names, in any letter case. Throws at a word that was meant as a tool and is not one.
 * `otherTools` are slugs that are real and not in the catalog.
 */
export function checkedToolsIn(text: string, catalog: Catalog, otherTools: string[]): string[] {
  return [...new Set(text.match(SNAKE_CASE))].flatMap((word) => {
    const slug = word.toUpperCase();
    if (otherTools.includes(slug)) return [];
    if (catalog.findTool(slug)) return [slug];
    const reason = whyToolIsGone(catalog, slug);
    if (reason)
      throw new TollgateError('invalid_skill', `There is no tool "${slug.slice(0, 100)}". ${reason}`);

    const holders = holdersOf(slug, catalog);
    const toolkits =
      holders.length > 0 ? holders : catalog.toolkits.filter((each) => isMisspeltIn(slug, each));
    const slugs = toolkits.flatMap((toolkit) => [...entriesOf(toolkit).keys()]);
    const isNearMiss = (other: string): boolean =>
      Math.abs(other.length - slug.length) <= MAX_TYPOS && distance(slug, other) <= MAX_TYPOS;
    if (!(holders.length > 0 && isCapitals(word)) && !slugs.some(isNearMiss)) return [];
    throw new TollgateError(
      'invalid_skill',
      `There is no tool "${word.slice(0, 100)}".${didYouMean(slug, [...slugs, ...otherTools])} ` +
        'If it is a variable, write it with a $ in front.',
    );
  });
}

/** A vendor's server that has listed no tools has no claim on a word such as AWS_REGION. */
function holdersOf(slug: string, catalog: Catalog): Toolkit[] {
  return catalog.toolkitsPrefixing(slug).filter((toolkit) => !isUnlisted(toolkit));
}

function isCapitals(word: string): boolean {
  return word === word.toUpperCase();
}

function isMisspeltIn(toolSlug: string, { slug }: Toolkit): boolean {
  const typed = toolSlug.slice(0, slug.length + 1).toLowerCase();
  return (
    slug.length >= SHORTEST_MISSPELT_TOOLKIT &&
    typed[0] === slug[0] &&
    distance(typed, `${slug}_`) <= MAX_TYPOS
  );
}
