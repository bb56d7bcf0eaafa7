import { createHmac, randomBytes } from 'node:crypto';
import { SECOND } from '../base/clock.ts';
import { reveal } from './reveal.ts';
import { Secret } from './secret.ts';

const PREFIX = 'whsec_';

/** Every format but `standard` is one of Composio's payload versions. */
type Format = 'standard' | `V${number}`;

export function newSigningSecret(format: Format): Secret {
  const bytes = randomBytes(32);
  return new Secret(format === 'standard' ? PREFIX + bytes.toString('base64') : bytes.toString('hex'));
}

/** Follows https://www.standardwebhooks.com, except that Composio's formats sign with the secret's undecoded text. */
export function signedHeaders(
  format: Format,
  secrets: Secret[],
  { id, body }: { id: string; body: string },
  now: number,
): Record<string, string> {
  const sentAt = String(Math.floor(now / SECOND));
  const signatures = secrets.map((secret) => {
    const text = reveal(secret);
    const key = format === 'standard' ? Buffer.from(text.slice(PREFIX.length), 'base64') : text;
    return `v1,${createHmac('sha256', key).update(`${id}.${sentAt}.${body}`).digest('base64')}`;
  });
  return {
    'content-type': 'application/json',
    'webhook-id': id,
    'webhook-timestamp': sentAt,
    'webhook-signature': signatures.join(' '),
  };
}
