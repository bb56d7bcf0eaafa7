import { type Dispatcher, request } from 'undici';
import { isJsonObject, jsonIn } from '../base/json.ts';
import { VERSION } from '../base/version.ts';
import { reveal } from './reveal.ts';
import { hide, type Secret } from './secret.ts';

interface RegistryRequest {
  method: 'GET' | 'HEAD';
  url: URL;
  accept: string;
  /** The whole value of the header. */
  authorization: Secret | undefined;
  dispatcher: Dispatcher;
  signal: AbortSignal;
}

/** Sends one request to a registry of images or its token service, and follows no redirect. */
export function askRegistry({
  url,
  accept,
  authorization,
  ...options
}: RegistryRequest): Promise<Dispatcher.ResponseData> {
  const credential = authorization && { authorization: reveal(authorization) };
  return request(url, {
    ...options,
    headers: { 'user-agent': `tollgate/${VERSION}`, accept, ...credential },
  });
}

/** Undefined unless the login has the form USER:PASSWORD. */
export function basicAuthorization(login: Secret): Secret | undefined {
  const text = reveal(login);
  return text.includes(':') ? hide(`Basic ${Buffer.from(text).toString('base64')}`) : undefined;
}

/** From the reply of a token service. */
export function bearerAuthorization(reply: Buffer): Secret | undefined {
  const json = jsonIn(String(reply));
  const token = isJsonObject(json) && (json.token || json.access_token);
  return typeof token === 'string' ? hide(`Bearer ${token}`) : undefined;
}
