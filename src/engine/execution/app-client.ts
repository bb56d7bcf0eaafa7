import { setTimeout as sleep } from 'node:timers/promises';
import { LRUCache } from 'lru-cache';
import { type Dispatcher, request } from 'undici';
import { type Clock, MINUTE, systemClock } from '../../base/clock.ts';
import { TollgateError } from '../../base/errors.ts';
import { fit } from '../../base/fit.ts';
import { encodeInPieces } from '../../base/large-json/pieces.ts';
import { jsonInReply } from '../../base/large-json/reply.ts';
import type { Limits } from '../../base/limits.ts';
import { foundNoConnection, type Outbound, unreachable } from '../../base/outbound/outbound.ts';
import { type ReplyClaim, withReplyClaim } from '../../base/reply-memory.ts';
import { parseBody, readReply } from '../../credentials/app-reply.ts';
import { buildRequest, follow, type HttpRequest, type Site } from '../../credentials/app-request.ts';
import type { Credential, CredentialSource } from '../../credentials/credential.ts';
import { scrubBytesInPieces, scrubInPieces } from '../../credentials/scrubber/in-pieces.ts';
import type { Scrubber } from '../../credentials/scrubber/scrubber.ts';
import { type App, AppRefusal, type AppReply, type AppRequest } from '../toolkit/app.ts';
import type { ToolkitSettings } from '../toolkit/settings.ts';
import type { Toolkit } from '../toolkit/toolkit.ts';
import type { Visit } from './egress-log.ts';
import { MAX_READ_WAIT_MS, Pacer } from './pacer.ts';
import { rateLimitIn, tryAgainIn, USUAL_WAIT_MS } from './rate-limit.ts';

const TIMEOUT_MS = 2 * MINUTE;
const MAX_REDIRECTS = 5;
const ERROR_TEXT_LENGTH = 1000;
const BACKOFF_MS = [250, 1000, 4000];
const MAX_PACED_ACCOUNTS = 10_000;

/** What is noted of the requests of one tool call. */
export interface Trail {
  /** How many may have reached their host. One that is still under way counts. */
  sent: number;
  /** Is told of each, redirects too. */
  onVisit?: ((visit: Visit) => void) | undefined;
}

/** Where requests leave for apps. */
export class AppClients {
  readonly #outbound: Outbound;
  readonly #limits: Limits;
  readonly #settings: Record<string, ToolkitSettings>;
  readonly #clock: Clock;
  readonly #pacers = new LRUCache<string, Pacer>({ max: MAX_PACED_ACCOUNTS });
  readonly #moved = new Map<string, Site & { dispatcher: Dispatcher }>();

  /** `settings` are the operator's `[toolkits.*]` tables, by slug. */
  constructor(
    outbound: Outbound,
    limits: Limits,
    settings: Record<string, ToolkitSettings>,
    clock = systemClock,
  ) {
    this.#outbound = outbound;
    this.#limits = limits;
    this.#settings = settings;
    this.#clock = clock;
    for (const [slug, { base_url }] of Object.entries(settings)) {
      if (base_url === undefined) continue;
      const dispatcher = outbound.trusting(new URL(base_url));
      this.#moved.set(slug, { baseUrl: base_url.replace(/\/+$/, ''), otherOrigins: [], dispatcher });
    }
  }

  /** Undefined unless the toolkit declares a pace. */
  pacerOf({ slug, name, pace }: Toolkit, accountId: string | undefined): Pacer | undefined {
    if (!pace || accountId === undefined) return undefined;
    let pacer = this.#pacers.get(accountId);
    if (!pacer) {
      const perMs = pace.perMs / (this.#settings[slug]?.pace ?? 1);
      pacer = new Pacer(name, { ...pace, perMs }, this.#clock);
      this.#pacers.set(accountId, pacer);
    }
    return pacer;
  }

  /** With `onlyReads`, a request that meets a rate limit is sent again after a wait. A write never is. */
  connect(toolkit: Toolkit, source: CredentialSource, onlyReads = false, trail: Trail = { sent: 0 }): App {
    const pacer = this.pacerOf(toolkit, source.accountId);
    const sendUnder = async (claim: ReplyClaim, call: AppRequest): Promise<AppReply> => {
      await pacer?.spend(call, onlyReads);
      const credential = await source.current();
      const known = await source.known?.();
      const exchange = (as: Credential): Promise<AppReply> =>
        this.#exchange(toolkit, as, known ? as.scrubber.and(known) : as.scrubber, call, claim, trail);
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
      const waitMs = limit && (limit.waitMs ?? USUAL_WAIT_MS);
      if (waitMs && !onlyReads && !('publicUrl' in call)) pacer?.limitFor(waitMs);
      throw new AppRefusal(describeRefusal(toolkit, call, reply, waitMs), reply, waitMs);
    };
    const send = (call: AppRequest): Promise<AppReply> =>
      withReplyClaim(this.#limits, source.accountId ?? toolkit.slug, (claim) => sendUnder(claim, call));
    const jsonIn = async (text: string): Promise<unknown> =>
      jsonInReply(await encodeInPieces(text), this.#limits);
    return Object.assign(send, { accountId: source.accountId, jsonIn });
  }

  async #exchange(
    toolkit: Toolkit,
    credential: Credential,
    scrubber: Scrubber,
    call: AppRequest,
    claim: ReplyClaim,
    trail: Trail,
  ): Promise<AppReply> {
    const moved = this.#moved.get(toolkit.slug);
    const site = moved ?? { baseUrl: toolkit.baseUrl, otherOrigins: toolkit.otherOrigins ?? [] };
    let next = await buildRequest(toolkit, site, credential, call);
    for (let redirects = 0; ; redirects++) {
      const dispatcher = next.isToApp
        ? (moved?.dispatcher ?? this.#outbound.named)
        : this.#outbound.publicOnly;
      const visit = { method: next.method, url: next.url };
      const { bytes, ...head } = await this.#send(next, dispatcher, claim, toolkit.name, trail).catch(
        (error) => {
          trail.onVisit?.({ ...visit, error });
          throw error;
        },
      );
      trail.onVisit?.({ ...visit, status: head.status });
      const reply: AppReply = {
        ...scrubber.json(head),
        body:
          call.wantsBytes && head.status < 300
            ? await scrubBytesInPieces(scrubber, bytes)
            : await scrubInPieces(scrubber, await parseBody(bytes, this.#limits)),
      };
      // By the scrubbed address, so that a credential which the app echoes in it goes no further.
      const redirected = redirects < MAX_REDIRECTS ? follow(next, reply) : undefined;
      if (!redirected) {
        return { ...reply, status: (next.isToApp && toolkit.failureIn?.(reply.body)) || reply.status };
      }
      next = redirected;
    }
  }

  async #send(
    { url, method, headers, body }: HttpRequest,
    dispatcher: Dispatcher,
    claim: ReplyClaim,
    appName: string,
    trail: Trail,
  ): Promise<Omit<AppReply, 'body'> & { bytes: Buffer }> {
    const deadline = new AbortController();
    const startTimer = (): NodeJS.Timeout => setTimeout(() => deadline.abort(), TIMEOUT_MS);
    let timer = startTimer();
    const whileWaiting = async (turn: Promise<void>): Promise<void> => {
      clearTimeout(timer);
      await turn;
      timer = startTimer();
    };
    trail.sent++;
    try {
      const reply = await request(url, { dispatcher, method, headers, body, signal: deadline.signal });
      const read = await readReply(reply, { limits: this.#limits, claim, appName, whileWaiting });
      return { status: reply.statusCode, url: url.href, ...read };
    } catch (error) {
      if (foundNoConnection(error)) trail.sent--;
      const failure = unreachable(url.host, error);
      if (method === 'GET' || trail.sent === 0 || failure.code === 'private_address') throw failure;
      const warning = 'The change may or may not have been made: check before repeating it.';
      throw new TollgateError(failure.code, `${failure.message} ${warning}`);
    } finally {
      clearTimeout(timer);
    }
  }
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
    waitMs !== undefined && tryAgainIn(waitMs),
  ]
    .filter(Boolean)
    .join(' ');
}
