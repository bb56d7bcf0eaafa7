import { type Dispatcher, request } from 'undici';
import { MINUTE } from '../../base/clock.ts';
import { TollgateError } from '../../base/errors.ts';
import { type Limits, readBounded } from '../../base/limits.ts';
import { type Outbound, unreachable } from '../../base/outbound/outbound.ts';
import { Scrubber } from '../../base/scrubber.ts';
import type { Secret } from '../../base/secret.ts';
import { VERSION } from '../../base/version.ts';
import type { App, AppReply, AppRequest, Toolkit } from '../catalog/toolkit.ts';

const TIMEOUT_MS = 2 * MINUTE;
const MAX_REDIRECTS = 3;
const ERROR_TEXT_LENGTH = 1000;

/** The operator's `[toolkits.*]` tables, by slug. */
export type ToolkitSettings = Record<string, { base_url?: string | undefined }>;

/** The app answered, with an error status. */
export class AppRefusal extends TollgateError {
  readonly appStatus: number;

  constructor(toolkit: Toolkit, status: number, body: unknown) {
    const said = toolkit.describeError(body) ?? (typeof body === 'string' ? body : JSON.stringify(body));
    const fix = status === 401 ? ` Connect the account again with: tollgate connect ${toolkit.slug}` : '';
    super('app_error', `${toolkit.name} answered ${status}: ${said.slice(0, ERROR_TEXT_LENGTH)}${fix}`);
    this.appStatus = status;
  }
}

/** Where requests leave for apps, and the only place where an account's credential is revealed. */
export class AppClients {
  readonly #outbound: Outbound;
  readonly #limits: Limits;
  readonly #overrides = new Map<string, { baseUrl: string; dispatcher: Dispatcher }>();

  constructor(outbound: Outbound, limits: Limits, settings: ToolkitSettings) {
    this.#outbound = outbound;
    this.#limits = limits;
    for (const [slug, { base_url }] of Object.entries(settings)) {
      if (base_url === undefined) continue;
      const dispatcher = outbound.trusting(new URL(base_url));
      this.#overrides.set(slug, { baseUrl: base_url.replace(/\/+$/, ''), dispatcher });
    }
  }

  connect(toolkit: Toolkit, token: Secret): App {
    return async (call) => {
      let url = new URL((this.#overrides.get(toolkit.slug) ?? toolkit).baseUrl + call.path);
      for (const [name, value] of Object.entries(call.query ?? {})) {
        if (value !== undefined) url.searchParams.set(name, String(value));
      }
      for (let redirects = 0; ; redirects++) {
        const { status, ...reply } = await this.#send(toolkit, token, url, call);
        if (status < 300) return reply;
        const next = redirects < MAX_REDIRECTS && redirectWithinOrigin(url, call, status, reply);
        if (!next) throw new AppRefusal(toolkit, status, reply.body);
        url = next;
      }
    };
  }

  async #send(
    toolkit: Toolkit,
    token: Secret,
    url: URL,
    call: AppRequest,
  ): Promise<AppReply & { status: number }> {
    try {
      const reply = await request(url, {
        dispatcher: this.#overrides.get(toolkit.slug)?.dispatcher ?? this.#outbound.named,
        method: call.method,
        headers: {
          'user-agent': `tollgate/${VERSION}`,
          ...(call.body === undefined ? {} : { 'content-type': 'application/json' }),
          ...toolkit.headers,
          authorization: `Bearer ${token.reveal()}`,
        },
        body: call.body === undefined ? null : JSON.stringify(call.body),
        signal: AbortSignal.timeout(TIMEOUT_MS),
      });
      const bytes = await readBounded(reply.body, `${toolkit.name}'s reply`, this.#limits, 'app_reply_bytes');
      return {
        status: reply.statusCode,
        headers: withoutToken(reply.headers, token),
        body: withoutToken(parseBody(bytes.toString()), token),
      };
    } catch (error) {
      const failure = unreachable(url.host, error);
      if (call.method === 'GET') throw failure;
      const warning = 'The change may or may not have been made: check before repeating it.';
      throw new TollgateError(failure.code, `${failure.message} ${warning}`);
    }
  }
}

/** A JSON value with the token taken out of every text in it. */
export function withoutToken<Value>(value: Value, token: Secret): Value {
  const scrubber = new Scrubber([{ secret: token, standIn: 'REDACTED' }]);
  const json = JSON.stringify(value);
  if (scrubber.text(json) === json) return value;
  return JSON.parse(json, (_key, part) => {
    if (typeof part === 'string') return scrubber.text(part);
    if (typeof part !== 'object' || part === null || Array.isArray(part)) return part;
    return Object.fromEntries(Object.entries(part).map(([key, field]) => [scrubber.text(key), field]));
  });
}

/** A redirect to another origin is never followed: it would take the credential along. */
function redirectWithinOrigin(from: URL, call: AppRequest, status: number, reply: AppReply): URL | undefined {
  const repeatable = call.method === 'GET' ? [301, 302, 303, 307, 308] : [307, 308];
  const { location } = reply.headers;
  const to =
    repeatable.includes(status) && typeof location === 'string' ? URL.parse(location, from.href) : null;
  return to?.origin === from.origin ? to : undefined;
}

function parseBody(text: string): unknown {
  try {
    return text === '' ? null : JSON.parse(text);
  } catch {
    return text;
  }
}
