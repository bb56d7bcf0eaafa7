import type { Token } from './tokens.ts';
import { DETERMINERS, PLACE_WORDS, TOPIC_WORDS } from './vocabulary/grammar.ts';
import { isKnown, type Word } from './words.ts';

/** In "send the GitHub link on Slack", Slack is named and GitHub is only mentioned. */
export type Naming = 'named' | 'mentioned';

/** How surely a name is that of the app to use. Of several in a request, the surest is named. */
const SURENESS = { topic: 0, placeInFreeText: 1, plain: 2, place: 3 };

/** By toolkit slug. */
export function appsIn(tokens: Token[], verb: Word | undefined): Map<string, Naming> {
  const mentions = tokens.flatMap((token, at) => {
    const sureness = isNameAt(token, tokens, at) ? surenessAt(token, tokens, at, verb) : undefined;
    return sureness === undefined ? [] : token.apps.map((slug) => ({ slug, sureness }));
  });
  const surest = Math.max(SURENESS.placeInFreeText, ...mentions.map(({ sureness }) => sureness));
  return new Map(
    mentions
      .sort((a, b) => a.sureness - b.sureness)
      .map(({ slug, sureness }) => [slug, sureness === surest ? 'named' : 'mentioned']),
  );
}

function isNameAt({ word, role, apps, implies }: Token, tokens: Token[], at: number): boolean {
  if (apps.length === 0 || role === 'quotation' || tokens[at - 1]?.apps === apps) return false;
  // An app may share its name with an everyday word, as Monday and Readme do.
  const isOneWord = word.length === 1 && tokens[at + 1]?.apps !== apps;
  return !(isOneWord && (word.isStopWord || isKnown(word, implies)));
}

function surenessAt(
  { role, apps }: Token,
  tokens: Token[],
  at: number,
  verb: Word | undefined,
): number | undefined {
  const earlier = tokens.slice(0, at).map(({ word }) => word);
  const isPlace = PLACE_WORDS.has(earlier.findLast(({ text }) => !DETERMINERS.has(text))?.text ?? '');
  if (role === 'free text') return isPlace ? SURENESS.placeInFreeText : undefined;
  if (isPlace) return SURENESS.place;

  // In "email Ada the Zoom link", "the mail from Stripe" and "put the Jira link in #dev", a message is meant.
  const isAfterPreposition = earlier.slice(-2).some(({ text }) => TOPIC_WORDS.has(text));
  const isTopic = tokens.some(
    ({ word, role, isPlace, implies }, place) =>
      role === 'instruction' &&
      (place < at ? word === verb || isAfterPreposition : isPlace) &&
      implies.some(({ isMessaging }) => isMessaging) &&
      !implies.some(({ slug }) => apps.includes(slug)),
  );
  return isTopic ? SURENESS.topic : SURENESS.plain;
}
