import { randomHex } from '../../base/ids.ts';
import { REDACTED, type Searcher } from '../scrubber/values.ts';
import { Secret } from '../secret.ts';

/** Every key and sign-in token that Tollgate issues has this shape. */
export function randomKey(): Secret {
  return new Secret(`tg_${randomHex(48)}`);
}

const KEY_LENGTH = 51;
/** Three hexadecimal digits, in base64. */
const DIGITS = '(?:[MNOYZ][DTGWjzm2][A-Za-z0-9][h-mw-z0-5])';
/** A key as plain text, or in base64 starting at each of the three offsets in a group of bytes. */
const SHAPE = new RegExp(
  `tg_[0-9a-f]{48}|dGdf${DIGITS}{16}|RnX[z2]\\w\\w${DIGITS}{15}\\w|0Z1[89]\\w${DIGITS}{15}\\w\\w`,
  'g',
);
const LABEL = { standIn: REDACTED, name: 'a Tollgate key' };

/** Keys are found by shape, since only their hashes are stored. Nothing checks or shows whether a match is live. */
export const issuedKeys: Searcher = {
  longest: (KEY_LENGTH / 3) * 4,
  alphabet: 0,
  find(text, matches) {
    if (text.length < KEY_LENGTH) return;
    for (let match = SHAPE.exec(text); match; match = SHAPE.exec(text)) {
      matches.push({ start: match.index, end: SHAPE.lastIndex, label: LABEL });
    }
  },
};
