import { hide } from '../../../credentials/secret.ts';
import { wordsOf } from '../../openapi/prose.ts';

/** These are tested against a name's words, such as "shop api key". */
const KEY_WORD =
  '((api|access|auth)?(key|token)|secret|pass(word|wd|phrase)?|pwd|pat|bearer|jwt|credentials?)';
const KEY_NAME = RegExp(String.raw`\b${KEY_WORD}( v? ?\d+)?$`);
const NAMES_NO_KEY = /\b(project|space|issue|sort|partition) key$|^pwd$/;
const SECRET_NAME = /\b(secret|pass(word|wd|phrase)?|\w+ pwd)$/;
const MAY_NAME_KEY = RegExp(
  String.raw`\b(${KEY_WORD}s?|auth(orization)?|cookie)\b(?!.* (id|name|file|path|dir|host|domain)$)`,
);
/** A long run with both letters and digits, which is neither a path nor a URL. */
const LOOKS_RANDOM = /^(?=.*\d)(?=.*[a-z])\w(?!.*:\/\/)[\w+/=.,:;-]{15,}$/i;
/** A name and its value inside another value, as in JSON, a header or a command line. */
const INNER_PAIR = /(?<![\w-])([\w-]+)["']?(?: *[:=] *| +)["']?(?=([\w+/=.:-]{1,200}))/g;
/** A scheme before a token, the prefix of a well-known kind of key, a private key, or a password or key in a URL. */
const CREDENTIAL =
  /\b(Bearer|Basic) +[\w+/.=-]{16}|\b(sk|rk|gh[pousr]|github_pat|glpat|xox[a-z]|tvly|ntn|sbp|npm)[-_][\w-]{16}|\bAKIA[A-Z\d]{16}|\beyJ[\w-]{10,}\.eyJ|PRIVATE KEY-----|:\/\/[^\s/:@]*:[^\s/@]+@|[?&](api_?key|key|(access_)?token)=[\w-]{8}/;

/** Whether a variable or an option, such as GITHUB_TOKEN or --api-key, is named as one that holds a key. */
export function isKeyName(name: string): boolean {
  return KEY_NAME.test(spoken(name)) && !NAMES_NO_KEY.test(spoken(name));
}

function spoken(name: string): string {
  return wordsOf(name).join(' ');
}

/** Whether it is plainly a credential. A short value under a name such as PROJECT_KEY is not. */
export function isCredential(name: string, value: string): boolean {
  const pairs = [[name, value], ...Array.from(value.matchAll(INNER_PAIR), (pair) => pair.slice(1))];
  const isRandomKey = ([key = '', text = '']: string[]): boolean =>
    LOOKS_RANDOM.test(text) && MAY_NAME_KEY.test(spoken(key));
  if (CREDENTIAL.test(value) || pairs.some(isRandomKey)) return true;
  if (!isKeyName(name) || /^(|true|false|0|1)$/i.test(value)) return false;
  return SECRET_NAME.test(spoken(name)) || !hide(value).isCommon;
}

/** The option that each argument is the value of, as in `--name value` and `--name=value`, and that value. */
export function optionsIn(args: string[]): { name: string; value: string }[] {
  return args.map((arg, at) => {
    const [, name, value = ''] = /^(-*[\w-]+)=(.*)$/s.exec(arg) ?? [];
    if (name) return { name, value };
    const earlier = args[at - 1] ?? '';
    return { name: !arg.startsWith('-') && /^-[\w-]+$/.test(earlier) ? earlier : '', value: arg };
  });
}
