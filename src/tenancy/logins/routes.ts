import { z } from 'zod';
import { isoTime } from '../../base/clock.ts';
import { displayName, timestamp } from '../../base/wire.ts';
import { randomKey } from '../../credentials/known-values/issued-keys.ts';
import { reveal } from '../../credentials/reveal.ts';
import { pastedSecret } from '../../credentials/secret.ts';
import { publicRoute } from '../route.ts';
import { collectKey, loginOf, startLogin } from './logins.ts';
import { type LoginPageParts, loginPages } from './pages.ts';

export function loginRoutes(parts: LoginPageParts) {
  const { clock, publicUrl } = parts;
  return [
    publicRoute({
      method: 'POST',
      path: '/v1/logins',
      name: 'startLogin',
      summary: 'Start to sign a command line in through a browser. It stores nothing',
      reply: z.object({
        id: z.string(),
        url: z.string().describe('The page on which a person approves it'),
        code: z.string().describe('Show it to the person. The page shows the same'),
        secret: z.string().describe('Collects the key. Show it to nobody'),
        expires_at: timestamp,
      }),
      async handle() {
        const secret = randomKey();
        const { id, code, expiresAt } = startLogin(secret, clock.now());
        return {
          id,
          url: `${publicUrl}/login/${id}`,
          code,
          secret: reveal(secret),
          expires_at: isoTime(expiresAt),
        };
      },
    }),
    publicRoute({
      method: 'POST',
      path: '/v1/logins/{id}/key',
      name: 'collectLoginKey',
      summary: "Collect an approved login's key, once",
      body: z.strictObject({ secret: pastedSecret, name: displayName.describe("The key's name") }),
      reply: z.object({ key: z.string().nullable().describe('Null while nobody has answered. Ask again') }),
      async handle({ params, body }) {
        const made = await collectKey(parts, loginOf(params.id, clock.now()), body.secret, body.name);
        return { key: made ? reveal(made.value) : null };
      },
    }),
    ...loginPages(parts),
  ];
}
