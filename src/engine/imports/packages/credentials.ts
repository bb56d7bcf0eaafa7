import { hide } from '../../../credentials/secret.ts';

const KEY_NAME = /(^|[_-])((api|access|auth)?(key|token)|secret|password|passwd|pat|credentials?)$/i;
const SECRET_NAME = /(secret|password|passwd)$/i;
/** A scheme before a token, the prefix of a well-known kind of key, a private key, or a password or key in a URL. */
const CREDENTIAL =
  /\b(Bearer|Basic) +[\w+/.=-]{16}|\b(sk|rk|gh[pousr]|github_pat|glpat|xox[a-z]|tvly|ntn|sbp|npm)[-_][\w-]{16}|\bAKIA[A-Z\d]{16}|\beyJ[\w-]{10,}\.eyJ|PRIVATE KEY-----|:\/\/[^\s/:@]*:[^\s/@]+@|[?&](api_?key|key|(access_)?token)=[\w-]{8}/;

/** Whether a variable or an option, such as GITHUB_TOKEN or --api-key, is named as one that holds a key. */
export function isKeyName(name: string): boolean {
  return KEY_NAME.test(name);
}

/** Whether it is plainly a credential. A short value under a name such as PROJECT_KEY is not. */
export function isCredential(name: string, value: string): boolean {
  if (CREDENTIAL.test(value)) return true;
  if (!isKeyName(name) || /^(|true|false|0|1)$/i.test(value)) return false;
  return SECRET_NAME.test(name) || !hide(value).isCommon;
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
