// OpenAPI has no field for what goes before a key in its header, so authors say it in words.
import type { JsonObject } from '../../../base/json.ts';
import { asText } from '../json.ts';
import { plainLineOf } from '../prose.ts';

/** Takes the place of the header's name and colon in the text. */
const HEADER = '§';
const QUOTE = '["\'`]';
const START = String.raw`(?:${HEADER}|(?<!\w)${QUOTE})`;
const WORD = String.raw`[A-Za-z][\w.-]{0,39}`;
/** A word that is known to go before a key, such as Token or DeepL-Auth-Key. */
const SCHEME = String.raw`(?:[\w-]{0,30}(?:token|key)|bearer|bot|ssws|oauth|jwt)`;
/** The "token=" of "Token token=abc". */
const FIELD = String.raw`(?:${WORD}=(?![=\s]|${QUOTE}(?:[\s.,]|$)))`;
/** Such as <KEY>, {{key}} or $KEY. */
const PLACE = String.raw`(?:<[^<>]+>|\$?\{[^}]+\}|\$[a-z])`;
/** Such as YOUR_KEY, [key], xxxx or 9944b09199c6. */
const SAMPLE = String.raw`(?:your|my[_-]|\[|x{3}|\*{3}|\w*\.\.\.|[a-z]*[\d_]|(?:api-?)?(?:key|token)${QUOTE})`;

const patterns = (...sources: string[]): RegExp[] => sources.map((source) => RegExp(source, 'gi'));

/** Examples of the header's value, with the prefix as their group. */
const SHOWN = patterns(
  `${START}((?:${WORD} ){1,2}${FIELD}?|${FIELD})"?${PLACE}`,
  `${START}(${SCHEME} ${FIELD}|${SCHEME} (?=${SAMPLE}))`,
  `${HEADER}(${WORD} ${FIELD}|${WORD} (?=${SAMPLE})|${SCHEME} )`,
  `${HEADER}()(?:${PLACE}|${SAMPLE})`,
);
/** Looser wording, which counts only for Authorization, where a prefix is the rule. */
const TOLD = patterns(
  String.raw`(?:\b(?:format|form|as|like|use|be)|:) (${SCHEME} ${FIELD}?)"?${PLACE}`,
  String.raw`\b(?:prefix|prepend|preced)[^.]{0,40}?${QUOTE}(${SCHEME}(?: ${WORD}=)?) ?${QUOTE}`,
  `${QUOTE}(${SCHEME}(?: ${WORD}=)?) ?${QUOTE} (?:prefix|followed)`,
  `${QUOTE}(token|key|apikey) ?${QUOTE}`,
);

/** Each prefix that a key's scheme shows, the surest first. An empty one means that it shows the key alone. */
export function prefixesIn({ in: where, name, description, 'x-default': example }: JsonObject): string[] {
  if (where !== 'header') return [];
  const prose = plainLineOf(asText(description).replace(/<\/?code>/g, '`'), 1000);
  const header = RegExp(`${RegExp.escape(asText(name))}${QUOTE}?: ?${QUOTE}?`, 'gi');
  const text = `${prose} "${asText(example).slice(0, 200)}"`.replace(header, HEADER);
  const isAuthorization = asText(name).toLowerCase() === 'authorization';
  return [...SHOWN, ...(isAuthorization ? TOLD : [])]
    .flatMap((pattern) => Array.from(text.matchAll(pattern), ([, prefix = '']) => prefix))
    .map((prefix) => prefix && withSeparator(prefix.trim()));
}

/** A space comes between a prefix and the key, unless the prefix ends in "=". */
export function withSeparator(prefix: string): string {
  return prefix.endsWith('=') ? prefix : `${prefix} `;
}
