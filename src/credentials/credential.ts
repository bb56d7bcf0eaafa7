import type { AppReply } from '../engine/toolkit/app.ts';
import type { AuthMethod } from './auth-methods.ts';
import { Scrubber } from './scrubber/scrubber.ts';
import { REDACTED } from './scrubber/values.ts';
import { Secret } from './secret.ts';

/** Taking a shorter value out of replies would wreck them, and hide nothing. */
const MIN_SCRUBBED_LENGTH = 4;

/** What a credential adds to a request. */
interface Attachment {
  headers: Record<string, string>;
  query: Record<string, string>;
  /** For the `{name}` places of the base URL. */
  places: Record<string, string>;
}

/** One account's credential as it is sent. `values` has Composio's names, such as `token` and `api_key`. */
export class Credential {
  readonly #method: AuthMethod;
  readonly #values: Record<string, string>;
  #scrubber: Scrubber | undefined;

  constructor(method: AuthMethod, values: Record<string, string> = {}) {
    this.#method = method;
    this.#values = values;
  }

  /** Call it only where a request leaves. */
  reveal(): Attachment {
    const [method, values] = [this.#method, this.#values];
    const attachment: Attachment = { headers: {}, query: {}, places: values };
    if (method.scheme === 'API_KEY') {
      for (const { field, in: where, name, prefix = '' } of method.keys) {
        const value = prefix + values[field];
        if (where === 'header') attachment.headers[name.toLowerCase()] = value;
        else if (where === 'query') attachment.query[name] = value;
        else attachment.places = { ...attachment.places, [name]: value };
      }
    } else if (method.scheme === 'BASIC') {
      attachment.headers.authorization = `Basic ${Buffer.from(this.#pair()).toString('base64')}`;
    } else if ('tokenHeader' in method && method.tokenHeader) {
      attachment.headers[method.tokenHeader] = values.access_token ?? '';
    } else if (method.scheme !== 'NO_AUTH') {
      attachment.headers.authorization = `Bearer ${values.access_token ?? values.token}`;
    }
    return attachment;
  }

  get scrubber(): Scrubber {
    this.#scrubber ??= new Scrubber(
      this.#secrets().flatMap((value) =>
        value && value.length >= MIN_SCRUBBED_LENGTH ? { secret: new Secret(value), standIn: REDACTED } : [],
      ),
    );
    return this.#scrubber;
  }

  #secrets(): (string | undefined)[] {
    const [method, values] = [this.#method, this.#values];
    if (method.scheme === 'API_KEY') return method.keys.map(({ field }) => values[field]);
    if (method.scheme === 'BASIC') return [this.#pair(), values.password || values.username];
    return [values.token, values.access_token, values.refresh_token, values.client_secret];
  }

  #pair(): string {
    const fixed = this.#method.scheme === 'BASIC' ? this.#method.fixedPassword : undefined;
    return `${this.#values.username}:${fixed ?? this.#values.password ?? ''}`;
  }
}

/** An account's credential over time. */
export interface CredentialSource {
  accountId?: string;
  current(): Promise<Credential>;
  /** What else to take out of replies, before a tool can cut a value in two. */
  known?(): Promise<Scrubber>;
  /** Called once the app has rejected `stale`. Undefined if there is nothing better to try. */
  renew?(stale: Credential, refusal: AppReply): Promise<Credential | undefined>;
  /** Called once the app has accepted the credential. It never throws. */
  confirm?(): Promise<void>;
}

/** For a credential that never changes. */
export function fixedCredential(method: AuthMethod, values?: Record<string, string>): CredentialSource {
  const credential = new Credential(method, values);
  return { current: async () => credential };
}

/** Puts values into the `{name}` places of a URL. */
export function fillPlaces(url: string, values: Record<string, string>): string {
  return url.replace(/\{(\w+)\}/g, (_place, name) =>
    encodeURIComponent(values[name] ?? '').replaceAll('%3A', ':'),
  );
}
