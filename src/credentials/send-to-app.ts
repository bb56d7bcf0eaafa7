import { type Dispatcher, request } from 'undici';
import { MINUTE } from '../base/clock.ts';
import { TollgateError } from '../base/errors.ts';
import { isEventStream } from '../base/event-stream.ts';
import { parseBody } from '../base/large-json/reply.ts';
import type { Limits } from '../base/limits.ts';
import { failedToConnect, unreachable } from '../base/outbound/outbound.ts';
import type { ReplyClaim } from '../base/reply-memory.ts';
import { readEvents } from './app-events.ts';
import type { AppReply, AppRequest, RequestLog, Site, Visit } from './app-messages.ts';
import { readReply } from './app-reply.ts';
import { buildRequest, type HttpRequest, redirectedRequest } from './app-request.ts';
import type { Credential } from './credential.ts';
import { scrubBytesInPieces, scrubInPieces } from './scrubber/in-pieces.ts';
import type { Scrubber } from './scrubber/scrubber.ts';

const TIMEOUT_MS = 2 * MINUTE;
const MAX_REDIRECTS = 5;

export interface Sending {
  site: Site;
  credential: Credential;
  /** Other values to scrub from the reply, besides the credential. */
  known: Scrubber | undefined;
  toApp: Dispatcher;
  toOthers: Dispatcher;
  limits: Limits;
  claim: ReplyClaim;
  requestLog: RequestLog;
}

/** Sends a tool's request with the credential, follows redirects, and gives the reply scrubbed. */
export async function sendToApp(
  call: AppRequest,
  sending: Sending,
): Promise<{ reply: AppReply; isFromApp: boolean }> {
  const { site, credential, known, limits, requestLog } = sending;
  const scrubber = known ? credential.scrubber.and(known) : credential.scrubber;
  let next = await buildRequest(site, credential, call);
  for (let redirects = 0; ; redirects++) {
    const { bytes, stream, ...head } = await send(next, sending, call.eventsUntil).catch((error) => {
      requestLog.onVisit?.({ ...visitOf(next, credential), error });
      throw error;
    });
    requestLog.onVisit?.({ ...visitOf(next, credential), status: head.status });
    const reply: AppReply = {
      ...scrubber.json(head),
      body:
        call.wantsBytes && head.status < 300
          ? await scrubBytesInPieces(scrubber, bytes)
          : await scrubInPieces(scrubber, await parseBody(bytes, limits)),
      ...(stream && { events: readEvents(stream, scrubber, sending) }),
    };
    // The scrubbed address is followed, so that a credential which the app echoes in it is not sent on.
    const redirected = redirects < MAX_REDIRECTS ? redirectedRequest(next, reply) : undefined;
    if (!redirected) return { reply, isFromApp: next.isToApp };
    next = redirected;
  }
}

/** Drops the query and scrubs the path, because some apps take their key there. */
function visitOf({ method, url }: HttpRequest, { scrubber }: Credential): Visit {
  const shown = new URL(url.origin);
  shown.pathname = scrubber.text(url.pathname);
  return { method, url: shown };
}

async function send(
  { url, method, headers, body, isToApp }: HttpRequest,
  { site, toApp, toOthers, limits, claim, requestLog }: Sending,
  eventsUntil: AbortSignal | undefined,
): Promise<Omit<AppReply, 'body'> & { bytes: Buffer; stream?: Dispatcher.ResponseData }> {
  const deadline = new AbortController();
  const signal = eventsUntil ? AbortSignal.any([deadline.signal, eventsUntil]) : deadline.signal;
  const startTimer = (): NodeJS.Timeout => setTimeout(() => deadline.abort(), TIMEOUT_MS);
  let timer = startTimer();
  const whileWaiting = async (turn: Promise<void>): Promise<void> => {
    clearTimeout(timer);
    await turn;
    timer = startTimer();
  };
  const dispatcher = isToApp ? toApp : toOthers;
  requestLog.sent++;
  try {
    const reply = await request(url, { dispatcher, method, headers, body, signal, bodyTimeout: 0 });
    if (eventsUntil && reply.statusCode === 200 && isEventStream(reply.headers['content-type']))
      return { status: 200, url: url.href, headers: reply.headers, bytes: Buffer.alloc(0), stream: reply };
    const read = await readReply(reply, { limits, claim, appName: site.name, whileWaiting });
    return { status: reply.statusCode, url: url.href, ...read };
  } catch (error) {
    if (failedToConnect(error)) requestLog.sent--;
    const failure = unreachable(url.host, error);
    if (method === 'GET' || requestLog.sent === 0 || failure.code === 'private_address') throw failure;
    const warning = 'The change may or may not have been made: check before repeating it.';
    throw new TollgateError(failure.code, `${failure.message} ${warning}`);
  } finally {
    clearTimeout(timer);
  }
}
