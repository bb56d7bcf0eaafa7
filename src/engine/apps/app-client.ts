import { setTimeout as sleep } from 'node:timers/promises';
import { LRUCache } from 'lru-cache';
import type { Dispatcher } from 'undici';
import { fit } from '../../base/fit.ts';
import { encodeInPieces } from '../../base/large-json/pieces.ts';
import { jsonInReply } from '../../base/large-json/reply.ts';
import type { Parts } from '../../base/parts.ts';
import { type ReplyClaim, withReplyClaim } from '../../base/reply-memory.ts';
import type { RequestLog, Site } from '../../credentials/app-messages.ts';
import type { Credential, CredentialSource } from '../../credentials/credential.ts';
import { type Sending, sendToApp } from '../../credentials/send-to-app.ts';
import { type App, AppRefusal, type AppReply, type AppRequest } from '../toolkit/app.ts';
import type { ToolkitSettings } from '../toolkit/settings.ts';
import type { Toolkit } from '../toolkit/toolkit.ts';
import { MAX_READ_WAIT_MS, Pacer } from './pacer.ts';
import { DEFAULT_WAIT_MS, rateLimitIn, tryAgainIn } from './rate-limit.ts';

declare module '../../base/parts.ts' {
  interface AllParts {
    apps: AppClients;
  }
}

type AppClientParts = Parts<'clock' | 'limits' | 'outbound'>;

const ERROR_TEXT_LENGTH = 1000;
const BACKOFF_MS = [250, 1000, 4000];
const MAX_PACED_ACCOUNTS = 10_000;

/** Sends requests to apps, with the account's credential and within the app's pace. */
export class AppClients {
  readonly #parts: AppClientParts;
  readonly #settings: Record<string, ToolkitSettings>;
  readonly #pacers = new LRUCache<string, Pacer>({ max: MAX_PACED_ACCOUNTS });
  readonly #moved = new Map<string, { baseUrl: string; dispatcher: Dispatcher }>();

  /** `settings` are the operator's `[toolkits.*]` tables, by slug. */
  constructor(parts: AppClientParts, settings: Record<string, ToolkitSettings>) {
    this.#parts = parts;
    this.#settings = settings;
    for (const [slug, { base_url }] of Object.entries(settings)) {
      if (base_url === undefined) continue;
      const dispatcher = parts.outbound.trusting(new URL(base_url));
      this.#moved.set(slug, { baseUrl: base_url, dispatcher });
    }
  }

  /** Where the toolkit's requests go. The dispatcher is set if the operator has moved it. */
  addressOf(toolkit: Toolkit): { baseUrl: string; dispatcher?: Dispatcher } {
    return this.#movedOf(toolkit) ?? { baseUrl: toolkit.baseUrl };
  }

  /** An import may have the slug of a built-in toolkit that is newer than it. */
  #movedOf({ kind, slug, server }: Toolkit): { baseUrl: string; dispatcher: Dispatcher } | undefined {
    const moved = kind === 'imported' ? undefined : this.#moved.get(slug);
    // No path is added to an MCP server's address, so its last slash is its own.
    return moved && !server ? { ...moved, baseUrl: moved.baseUrl.replace(/\/+$/, '') } : moved;
  }

  /** Undefined unless the toolkit declares a pace. */
  pacerOf({ slug, name, pace }: Toolkit, accountId: string | undefined): Pacer | undefined {
    if (!pace || accountId === undefined) return undefined;
    let pacer = this.#pacers.get(accountId);
    if (!pacer) {
      const perMs = pace.perMs / (this.#settings[slug]?.pace ?? 1);
      pacer = new Pacer(name, { ...pace, perMs }, this.#parts.clock);
      this.#pacers.set(accountId, pacer);
    }
    return pacer;
  }

  /** With `onlyReads`, a request that meets a rate limit is sent again after a wait. A write never is. */
  connect(
    toolkit: Toolkit,
    source: CredentialSource,
    onlyReads = false,
    requestLog: RequestLog = { sent: 0 },
  ): App {
    const pacer = this.pacerOf(toolkit, source.accountId);
    const sendUnder = async (claim: ReplyClaim, call: AppRequest): Promise<AppReply> => {
      await pacer?.spend(call, onlyReads);
      const credential = await source.current();
      const known = await source.known?.();
      const exchange = (as: Credential): Promise<AppReply> =>
        this.#exchange(toolkit, call, { credential: as, known, claim, requestLog });
      let reply = await exchange(credential);
      const isRejected = reply.status === 401 && !('publicUrl' in call);
      const renewed = isRejected ? await source.renew?.(credential, reply) : undefined;
      if (renewed) reply = await exchange(renewed);

      for (const backoff of onlyReads ? BACKOFF_MS : []) {
        const limit = rateLimitIn(toolkit, reply);
        const wait = limit?.waitMs ?? backoff;
        if (!limit || wait > MAX_READ_WAIT_MS) break;
        await sleep(wait);
        reply = await exchange(renewed ?? credential);
      }
      if (reply.status < 300) {
        if (!('publicUrl' in call)) await source.confirm?.();
        return reply;
      }
      const limit = rateLimitIn(toolkit, reply);
      const waitMs = limit && (limit.waitMs ?? DEFAULT_WAIT_MS);
      if (waitMs && !onlyReads && !('publicUrl' in call)) pacer?.limitFor(waitMs);
      throw new AppRefusal(describeRefusal(toolkit, call, reply, waitMs), reply, waitMs);
    };
    const send = (call: AppRequest): Promise<AppReply> =>
      withReplyClaim(this.#parts.limits, source.accountId ?? toolkit.slug, (claim) => sendUnder(claim, call));
    const jsonIn = async (text: string): Promise<unknown> =>
      jsonInReply(await encodeInPieces(text), this.#parts.limits);
    return Object.assign(send, { accountId: source.accountId, jsonIn });
  }

  async #exchange(
    toolkit: Toolkit,
    call: AppRequest,
    sending: Pick<Sending, 'credential' | 'known' | 'claim' | 'requestLog'>,
  ): Promise<AppReply> {
    const moved = this.#movedOf(toolkit);
    const { reply, isFromApp } = await sendToApp(call, {
      ...sending,
      site: siteOf(toolkit, sending.credential, moved?.baseUrl),
      toApp: moved?.dispatcher ?? this.#parts.outbound.named,
      toOthers: this.#parts.outbound.publicOnly,
      limits: this.#parts.limits,
    });
    return { ...reply, status: (isFromApp && toolkit.failureIn?.(reply.body)) || reply.status };
  }
}

function siteOf(toolkit: Toolkit, { method, values }: Credential, movedUrl: string | undefined): Site {
  const baseUrl =
    movedUrl ?? (method.scheme === 'OAUTH2' && values.site_id ? method.sites?.baseUrl : undefined);
  const movedBy = movedUrl && toolkit.otherOrigins?.length ? `toolkits.${toolkit.slug}.base_url` : undefined;
  return baseUrl ? { name: toolkit.name, headers: toolkit.headers, baseUrl, movedBy } : toolkit;
}

function describeRefusal(
  toolkit: Toolkit,
  call: AppRequest,
  reply: AppReply,
  waitMs: number | undefined,
): string {
  const { status, body } = reply;
  const isApp = !('publicUrl' in call);
  const said =
    (isApp && toolkit.describeError?.(body)) ||
    (typeof body === 'string' ? body : JSON.stringify(fit(body, 2 * ERROR_TEXT_LENGTH)));
  return [
    `${isApp ? toolkit.name : new URL(call.publicUrl).host} answered ${status}: ${said.slice(0, ERROR_TEXT_LENGTH)}`,
    isApp && status === 401 && 'Connect the account again if its other calls fail too.',
    isApp && adviceOnScopes(reply),
    waitMs !== undefined && tryAgainIn(waitMs),
  ]
    .filter(Boolean)
    .join(' ');
}

/** An app may name the scopes that it misses in a header alone (RFC 6750 section 3). */
function adviceOnScopes({ headers }: AppReply): string | undefined {
  const challenge = String(headers['www-authenticate']);
  const [, scopes] = /\bscope="([^"]{1,500})"/.exec(challenge) ?? [];
  if (!challenge.includes('insufficient_scope') || !scopes) return undefined;
  return `Connect the account again with these scopes: ${scopes}`;
}
