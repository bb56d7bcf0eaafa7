import { hash } from 'node:crypto';
import { own } from '../json.ts';
import { wordsOf } from '../prose.ts';
import type { Wording } from './tags.ts';

/** Model APIs take names of 64 characters, and a client puts this before ours. */
const MAX_SLUG_LENGTH = 64 - 'mcp__composio__'.length;

const HASH_LENGTH = 6;
const MAX_SUMMARY_LENGTH = 100;
const FILLERS = new Set(['a', 'an', 'the']);
const LINKS = new Set(['for', 'of', 'to', 'in', 'on', 'by', 'from', 'with', 'that', 'is', 'are']);
const SHORT_FORMS: Record<string, string> = {
  administrator: 'admin',
  application: 'app',
  applications: 'apps',
  authenticated: 'auth',
  configuration: 'config',
  configurations: 'configs',
  environment: 'env',
  information: 'info',
  organization: 'org',
  organizations: 'orgs',
  repositories: 'repos',
  repository: 'repo',
};

/** Whether a slug is made from the operation's id or its summary. The other, and then the path, settles clashes. */
export type SlugSource = 'id' | 'summary';

export interface Nameable extends Wording {
  /** Outranks every other source. */
  action?: string | undefined;
}

/**
 * A slug for each operation, in their order. Operations that want the same slug all go on to their next choice,
 * so the order of the description decides nothing.
 */
export function slugsFor(toolkit: string, operations: Nameable[], naming: SlugSource): string[] {
  const claims = operations.map((operation) => ({
    choices: choicesFor(toolkit, operation, naming),
    slug: '',
  }));
  const taken = new Set<string>();
  for (let round = 0, open = claims; open.length > 0; round++) {
    const claimsBySlug = Map.groupBy(
      open,
      ({ choices }) => choices[Math.min(round, choices.length - 1)] ?? '',
    );
    for (const [slug, [first, ...rivals]] of claimsBySlug) {
      if (!first) continue;
      const isFree = !taken.has(slug);
      // Even two hashes can be equal, and then only a number is left.
      const isLastResort = round > first.choices.length;
      if (isLastResort || (isFree && rivals.length === 0)) {
        first.slug = isFree ? slug : `${slug.slice(0, -HASH_LENGTH)}N${taken.size}`;
        taken.add(first.slug);
      }
    }
    open = open.filter(({ slug }) => !slug);
  }
  return claims.map(({ slug }) => slug);
}

function choicesFor(toolkit: string, operation: Nameable, naming: SlugSource): string[] {
  const { method, path, id, summary, action = '' } = operation;
  const ownName = toolkit.replaceAll('_', '');
  const spell = (words: string[]): string => [toolkit, ...words].join('_').toUpperCase();
  const fit = (words: string[]): string[] =>
    shorterForms(words).find((form) => spell(form).length <= MAX_SLUG_LENGTH) ?? [];

  const fromId = wordsOf(withoutGeneratedTail(id)).filter((word, index) => index > 0 || word !== ownName);
  const fromSummary = summary.length <= MAX_SUMMARY_LENGTH ? summaryWords(summary) : [];
  const sources = naming === 'id' ? [fromId, fromSummary] : [fromSummary, fromId];
  const all = [
    wordsOf(action),
    ...sources,
    pathWords(method, path, false),
    pathWords(method, path, true),
  ].filter((words) => words.length > 0);

  const readable = all.map(fit).filter((words) => words.length > 0);
  // A long name's last words tell it from similar names, so words are dropped from the second onward.
  const clip = (room: number): string[] => {
    const words = shorterForms(all[0] ?? []).at(-1) ?? [];
    while (spell(words).length > room && words.length > 0) words.splice(words.length > 1 ? 1 : 0, 1);
    return words;
  };
  const digest = hash('sha256', `${method} ${path}`).slice(0, HASH_LENGTH);
  const clipped = [clip(MAX_SLUG_LENGTH)].filter((words) => words.length > 2);
  return [
    ...new Set([...readable, ...clipped, [...clip(MAX_SLUG_LENGTH - HASH_LENGTH - 1), digest]].map(spell)),
  ];
}

/** "Gets a user's iPhone" gives get, users and iphone. */
function summaryWords(summary: string): string[] {
  const imperative = summary.replace(
    /^(get|list|return|retrieve|create|add|update|set|delete|remove|send)s\b/i,
    '$1',
  );
  return wordsOf(imperative.toLowerCase()).filter((word) => !FILLERS.has(word));
}

function shorterForms(words: string[]): string[][] {
  const bare = words.filter((word) => !FILLERS.has(word));
  const abridged = bare.map((word) => own(SHORT_FORMS, word) ?? word);
  return [words, bare, abridged, [...new Set(abridged.filter((word) => !LINKS.has(word)))]];
}

/** Frameworks append the route, as in FastAPI's "read_item_items__id__get" and Spring's "readItemUsingGET_1". */
function withoutGeneratedTail(id: string): string {
  if (/^[\da-f-]{24,}$/i.test(id) || (/^\w+_(get|post|put|patch|delete)$/.test(id) && /__|_v\d_/.test(id)))
    return '';
  return id.replace(/Using(GET|POST|PUT|PATCH|DELETE)(_\d+)?$/, '');
}

/** "GET /v1/users/{id}/keys" gives get, users and keys; in full, it gives v1 and "by id" too. */
function pathWords(method: string, path: string, inFull: boolean): string[] {
  const named = path.replace(/\{([^{}]*)\}/g, (_place, name, at) =>
    inFull || !path.includes('/', at) ? ` by ${name} ` : ' ',
  );
  const words = wordsOf(named).filter((word) => inFull || !/^(api|rest|json|v?\d+)$/.test(word));
  return [method.toLowerCase(), ...words];
}
