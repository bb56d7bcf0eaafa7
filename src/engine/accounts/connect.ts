import type { AuthConfigRow } from '../../base/database/tables.ts';
import { TollgateError } from '../../base/errors.ts';
import { validate } from '../../base/validation.ts';
import { directionsOf, type Field, fieldsOf, readFields } from '../auth/methods.ts';
import { clientTokens } from '../auth/oauth.ts';
import { oauthAppOf } from '../auth/oauth-app.ts';
import { refreshTimeOf, TokenRefusal, type Tokens, tokensSchema } from '../auth/token-reply.ts';
import type { Engine } from '../engine.ts';
import { AppRefusal } from '../toolkit/app.ts';
import type { AuthMethod } from '../toolkit/auth.ts';
import type { Toolkit } from '../toolkit/toolkit.ts';
import type { Connection } from './accounts.ts';
import { fixedGrant } from './credential.ts';

/** One way to connect one toolkit. */
export interface Way<Method = AuthMethod> {
  toolkit: Toolkit;
  config: AuthConfigRow;
  method: Method;
  /** As JSON, if they are narrower than the config's. */
  scopes?: string | null;
}

/** What a person must type. An auth config's own client stands in for an account's. */
export function fieldsToAsk({ toolkit, config, method }: Way): Field[] {
  const hasClient =
    method.scheme === 'S2S_OAUTH2' && config.auth_scheme === method.scheme && config.sealed_client !== null;
  return fieldsOf(toolkit, method).filter(({ kind }) => kind === 'host' || !hasClient);
}

/** Makes a connection from pasted values, or from OAuth tokens that were got elsewhere. */
export async function connectionFrom(
  engine: Engine,
  way: Way,
  given: Record<string, unknown>,
): Promise<Connection> {
  const { method } = way;
  const values = readFields(fieldsToAsk(way), given, engine.limits);
  if (method.scheme === 'OAUTH2') return withTokens(engine, way, values, validate(tokensSchema, given));
  if (method.scheme !== 'S2S_OAUTH2') {
    return { scheme: method.scheme, values, refreshAt: null, scopes: null, userInfo: undefined };
  }
  const app = oauthAppOf(engine, { ...way, method, values });
  const tokens = await clientTokens(app).catch((error) => {
    throw error instanceof TokenRefusal && error.reason
      ? new TollgateError('token_rejected', error.message)
      : error;
  });
  return withTokens(engine, way, values, tokens);
}

export function withTokens(
  { clock }: Engine,
  { method, scopes = null }: Way,
  values: Record<string, string>,
  { access_token, refresh_token, expires_in }: Tokens,
): Connection {
  return {
    scheme: method.scheme,
    values: { ...values, access_token, ...(refresh_token && { refresh_token }) },
    refreshAt: refreshTimeOf({ expires_in }, clock.now()),
    scopes,
    userInfo: undefined,
  };
}

/** Asks the app whose credential it is. Only a plain rejection refuses it: a valid one may lack the right to say. */
export async function identified(
  engine: Engine,
  { toolkit, method }: Way,
  connection: Connection,
): Promise<Connection> {
  try {
    const app = engine.apps.connect(toolkit, fixedGrant(method, connection.values));
    return { ...connection, userInfo: await toolkit.identify?.(app) };
  } catch (error) {
    if (!(error instanceof TollgateError)) throw error;
    const isPasted = 'directions' in method;
    if (!(isPasted && error instanceof AppRefusal && error.reply.status === 401)) return connection;
    const message = `${toolkit.name} rejected it: it is mistyped, expired or revoked. ${directionsOf(method)}`;
    throw new TollgateError('token_rejected', message, { param: 'token' });
  }
}
