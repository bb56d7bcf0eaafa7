import type { NamedApp } from './app-names.ts';
import type { Token } from './tokens.ts';
import { DETERMINERS, LINK_WORDS, PLACE_WORDS } from './vocabulary/grammar.ts';
import { isVerb, means, type Word } from './words.ts';

/** The first word of a name, and the rest of its request. */
export interface Setting {
  token: Token;
  before: Token[];
  after: Token[];
  verb: Word | undefined;
}

/** Whether the word is for something that the app holds or does, as "folder" is for Box. */
export function isSubjectOf(app: NamedApp, token: Token | undefined): boolean {
  return token !== undefined && !token.word.isTime && app.subjects().has(token.word.stem);
}

/** Whether a name that is also an ordinary word means the app: "upload it to Box", but not "add a text box". */
export function readsAsName(app: NamedApp, { token, before, after, verb }: Setting): boolean {
  const { word, isProperName } = token;
  const [previous, next] = [before.at(-1), after[0]];
  const leadIn = previous?.word.text ?? '';
  const end = after.findIndex((each) => each.word.isStopWord || each.word.isTime);
  const nouns = after.slice(0, end === -1 ? undefined : end);
  // Taking a word for an app that has no tools leaves the request with none, so that needs more to show for it.
  const hasTools = app.slug !== undefined && !app.isUnlisted;

  if (next?.word.text === 'mcp') return true;
  // "Resend the invite", "Times Square" and "set up" have no name.
  if (word === verb || (word.isStopWord && !isProperName)) return false;
  if (isProperName && previous?.isProperName && !previous.name) return false;
  // "In Ramp" and "in ramp" may have one. "In plain text" and "my outreach sequence" do not.
  const isLastPlace = PLACE_WORDS.has(leadIn) && nouns.length === 0;
  if (app.isUnlisted && !/^\p{Lu}/u.test(token.typed) && !isLastPlace) return false;
  // "In Monday" and "my Monday board" have one. "On Monday" and "the Monday board meeting" do not.
  if (word.isTime) return (PLACE_WORDS.has(leadIn) && leadIn !== 'on') || isSubjectOf(app, nouns.at(-1));
  // "The README" is a file in a repository, and only "ReadMe" is the app.
  const isCueOfOthers = token.implies.length > 0 && !token.implies.some(({ slug }) => slug === app.slug);
  if (isCueOfOthers && !app.name.includes(token.typed)) return false;
  // "A Box folder", "on Render", "in box", "my Drive" and "our render worker".
  if (isSubjectOf(app, next)) return true;
  if (PLACE_WORDS.has(leadIn) && (isProperName || (hasTools && nouns.length === 0))) return true;
  if (hasTools && isProperName && DETERMINERS.has(leadIn) && nouns.length === 0) return true;
  if (hasTools && (leadIn === 'my' || leadIn === 'our') && nouns.length > 0) return true;
  // "Hetzner, create a server" and "search my drive for the deck".
  if (!previous) return next !== undefined && isVerb(next.word) && next.word.things.length === 0;
  if (
    before.findLast(isContent)?.word.text === 'search' &&
    (isProperName ? nouns.length === 0 : next?.word.text === 'for')
  )
    return true;

  // "Export it to Excel" has one. "Send it to Cal" and "a meeting with Gusto" need a word that fits the app.
  const others = [...before, ...after].filter(isContent);
  const isForPerson = (['send', 'forward', 'assign', 'invite'] as const).some((action) =>
    means(verb, action),
  );
  const hasCue = others.some(({ implies }) => implies.length > 0);
  const fitsVerb = !isForPerson || others.some((each) => each.word === verb && isSubjectOf(app, each));
  if (isProperName && hasTools && LINK_WORDS.has(leadIn) && fitsVerb && !hasCue) return true;
  // Clay and Harvey are people too.
  if (app.isUnlisted && (isForPerson || leadIn === 'for') && !PLACE_WORDS.has(leadIn)) return false;
  if (next && next.implies.length > 0 && !next.word.isTime) return false;
  const isSetApart = isProperName || token.isPlace || LINK_WORDS.has(leadIn);
  return isSetApart && others.some((each) => !isPlainVerb(each) && isSubjectOf(app, each));
}

function isContent({ word }: Token): boolean {
  return !word.isStopWord;
}

/** Every app can get, list and add, so those words speak for none of them. */
function isPlainVerb({ word, implies }: Token): boolean {
  return word.actions.length > 0 && word.things.length + implies.length === 0;
}
