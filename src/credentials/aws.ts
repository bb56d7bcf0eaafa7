import { reveal } from './reveal.ts';
import { hide, type Secret } from './secret.ts';

/** AWS credentials are stored as one value, with a line for each part. No other value can have a line break. */
const FIRST_LINE = 'aws\n';

interface AwsCredentials {
  access_key_id: Secret;
  secret_access_key: Secret;
  session_token?: Secret | undefined;
}

export function joinAwsCredentials({
  access_key_id,
  secret_access_key,
  session_token,
}: AwsCredentials): Secret {
  const parts = [access_key_id, secret_access_key, session_token ?? []].flat();
  return hide(FIRST_LINE + parts.map(reveal).join('\n'));
}

export function isAwsCredentials(value: Secret): boolean {
  return reveal(value).startsWith(FIRST_LINE);
}

/** What to look for in text: the value itself, or each part of AWS credentials. A key id can be a plain user name. */
export function partsOf(value: Secret): Secret[] {
  if (!isAwsCredentials(value)) return [value];
  return awsPartsOf(value).filter((part, index) => index > 0 || !part.isCommon);
}

/** The session token as S3 spells it out, in hex bytes, when it explains that a signature does not match. */
export function sessionTokenInHex(value: Secret): Secret[] {
  const [, , token] = awsPartsOf(value);
  return token
    ? [
        hide(
          Buffer.from(reveal(token))
            .toString('hex')
            .replace(/..(?=.)/g, '$& '),
        ),
      ]
    : [];
}

/** The key id, the secret key and any session token. */
export function awsPartsOf(value: Secret): Secret[] {
  return reveal(value).slice(FIRST_LINE.length).split('\n').map(hide);
}
