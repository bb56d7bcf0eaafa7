import type { Token } from './tokens.ts';
import { DETERMINERS, PLACE_WORDS, TOPIC_WORDS } from './vocabulary/grammar.ts';
import { isKnown, type Word } from './words.ts';

/** In "send the GitHub link on Slack", Slack is named and GitHub is only mentioned. */
export type AppMention = 'named' | 'mentioned';

/** How likely an app's name is to mean the app to use. Of several in a request, only the likeliest count as named. */
const CONFIDENCE = { topic: 0, placeInFreeText: 1, plain: 2, place: 3 };

/** By toolkit slug. */
export function appsIn(tokens: Token[], verb: Word | undefined): Map<string, AppMention> {
  const mentions = tokens.flatMap((token, at) => {
    const confidence = isNameAt(token, tokens, at) ? confidenceAt(token, tokens, at, verb) : undefined;
    return confidence === undefined ? [] : token.apps.map((slug) => ({ slug, confidence }));
  });
  const highest = Math.max(CONFIDENCE.placeInFreeText, ...mentions.map(({ confidence }) => confidence));
  return new Map(
    mentions
      .sort((a, b) => a.confidence - b.confidence)
      .map(({ slug, confidence }) => [slug, confidence === highest ? 'named' : 'mentioned']),
  );
}

function isNameAt({ word, role, apps, implies }: Token, tokens: Token[], at: number): boolean {
  if (apps.length === 0 || role === 'quotation' || tokens[at - 1]?.apps === apps) return false;
  // An app may share its name with an everyday word, as Monday and Readme do.
  const isOneWord = word.length === 1 && tokens[at + 1]?.apps !== apps;
  return !(isOneWord && (word.isStopWord || isKnown(word, implies)));
}

function confidenceAt(
  { role, apps }: Token,
  tokens: Token[],
  at: number,
  verb: Word | undefined,
): number | undefined {
  const earlier = tokens.slice(0, at).map(({ word }) => word);
  const isPlace = PLACE_WORDS.has(earlier.findLast(({ text }) => !DETERMINERS.has(text))?.text ?? '');
  if (role === 'free text') return isPlace ? CONFIDENCE.placeInFreeText : undefined;
  if (isPlace) return CONFIDENCE.place;

  // In "email Ada the Zoom link" or "the mail from Stripe", the app is only the topic of a message.
  const isAfterPreposition = earlier.slice(-2).some(({ text }) => TOPIC_WORDS.has(text));
  const isTopic = tokens.some(
    ({ word, role, isPlace, implies }, place) =>
      role === 'instruction' &&
      (place < at ? word === verb || isAfterPreposition : isPlace) &&
      implies.some(({ isMessaging }) => isMessaging) &&
      !implies.some(({ slug }) => apps.includes(slug)),
  );
  return isTopic ? CONFIDENCE.topic : CONFIDENCE.plain;
}
