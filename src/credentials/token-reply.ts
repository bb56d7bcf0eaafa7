import { z } from 'zod';
import { SECOND } from '../base/clock.ts';
import { TollgateError } from '../base/errors.ts';
import { readJson } from '../base/json.ts';
import { validate } from '../base/validation.ts';
import { revealInJson } from './reveal.ts';
import { hide } from './secret.ts';

/** Faults of the OAuth app, and temporary failures. They say nothing about a user's grant. */
const NOT_THE_GRANTS_FAULT =
  /client|temporar|unavailable|server_error|internal|fatal|slow_down|rate|timeout|unsupported_grant_type/i;

/** What to change in an OAuth app, by the words of its provider's refusal. */
const ADVICE: [RegExp, string][] = [
  [/AADSTS50194/, 'The OAuth app is registered for one tenant. Give its tenant beside its client id.'],
  [/AADSTS700025/, 'The OAuth app is a public client. Register its redirect URI under the Web platform.'],
  [/pkce_not_allowed/, "Give the OAuth app's client secret, or turn on PKCE in its settings."],
  [/bad_redirect_uri|redirect_uri_mismatch/, "Register this server's redirect URI in the OAuth app."],
];

const token = z
  .string()
  .regex(/^[ -~]+$/)
  .transform(hide);

const tokensSchema = z.object({
  access_token: token,
  refresh_token: token.optional().catch(undefined),
  /** Missing, zero or nonsense means unknown: the token is then used until the app rejects it. */
  expires_in: z.coerce.number().positive().max(1e9).optional().catch(undefined),
});

export type Tokens = z.output<typeof tokensSchema>;

/** Validates tokens that a caller obtained elsewhere, and sent to connect an account. */
export function givenTokens(given: Record<string, unknown>): Tokens {
  return validate(tokensSchema, readJson(revealInJson(given)));
}

/** The provider answered, and gave no token. */
export class TokenRefusal extends TollgateError {
  /** The provider's own code, if the provider blames the request and not itself. */
  readonly reason: string | undefined;
  /** The provider failed on its own side, perhaps after it had issued the tokens. */
  readonly isOutage: boolean;

  constructor(name: string, status: number, reason: string | undefined, advice?: string) {
    const said = reason ? `"${reason}"` : `status ${status} and no token`;
    const fix = /client/.test(reason ?? '') ? "Check the OAuth app's client id and secret." : 'Try again.';
    super('app_error', `${name}'s token endpoint answered ${said}. ${advice ?? fix}`);
    this.isOutage = status >= 500;
    // A bare 400 is how some providers, such as HubSpot, say that a grant is dead.
    this.reason =
      status < 500 && status !== 429 ? (reason ?? (status === 400 ? 'status 400' : undefined)) : undefined;
  }

  /** Asking again can never work. */
  get isGrantDead(): boolean {
    return this.reason !== undefined && !NOT_THE_GRANTS_FAULT.test(this.reason);
  }
}

/** Some providers answer with a form, report failure with a 200, or nest the tokens. */
export function readTokenReply(
  name: string,
  reply: { status: number; text: string },
  tokensIn?: string,
): Tokens {
  const body = parse(reply.text);
  const hasFailed = reply.status >= 300 || body.ok === false || Boolean(body.error);
  const nested = tokensSchema.safeParse(tokensIn && body[tokensIn]).data;
  const tokens = nested ?? tokensSchema.safeParse(body).data;
  if (tokens && !hasFailed) return tokens;
  // Only a plain code is repeated: a description could quote what we sent.
  const reason =
    typeof body.error === 'string' && /^[a-z_]{1,40}$/i.test(body.error) ? body.error : undefined;
  throw new TokenRefusal(name, reply.status, reason, adviceFor(reply.text));
}

export function adviceFor(refusal: string): string | undefined {
  return ADVICE.find(([words]) => words.test(refusal))?.[1];
}

/** A little before the token expires, so that it does not expire during a call. */
export function refreshTimeOf({ expires_in }: Pick<Tokens, 'expires_in'>, now: number): number | null {
  return expires_in === undefined
    ? null
    : Math.round(now + Math.max(expires_in - 60, expires_in / 2) * SECOND);
}

function parse(text: string): Record<string, unknown> {
  try {
    return Object(readJson(text));
  } catch {
    return Object.fromEntries(new URLSearchParams(text));
  }
}
