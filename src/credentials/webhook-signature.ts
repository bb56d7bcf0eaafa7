import { createHmac, randomBytes } from 'node:crypto';
import { SECOND } from '../base/clock.ts';
import { reveal } from './reveal.ts';
import { Secret } from './secret.ts';

const PREFIX = 'whsec_';

/** Any but `standard` is a version of Composio's. */
type Format = 'standard' | `V${number}`;

export function newSigningSecret(format: Format): Secret {
  const bytes = randomBytes(32);
  return new Secret(format === 'standard' ? PREFIX + bytes.toString('base64') : bytes.toString('hex'));
}

/** As in https://www.standardwebhooks.com, but that Composio's key is the secret's text and not what it encodes. */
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
