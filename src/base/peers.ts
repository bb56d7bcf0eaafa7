import { type Dispatcher, request as send } from 'undici';
import { z } from 'zod';
import { codeOf, isErrorCode, TollgateError } from './errors.ts';
import { jsonIn } from './json.ts';
import type { AllParts, Parts } from './parts.ts';
import { notFromReplica, PeerSeals } from './peer-seals.ts';
import { currentRequestId } from './request-context.ts';
import { responseBody } from './response-body.ts';
import type { Instance } from './work/instance.ts';

declare module './parts.ts' {
  interface AllParts {
    peers: Peers;
  }
}

export const PEER_PATH = '/peer/{errand}';
/** Marks a reply as the errand's own, whatever its status. A reply without it is a refusal. */
const DONE_HEADER = 'x-tollgate-errand';

const REPLY_HEADERS = ['content-type', 'cache-control', 'x-accel-buffering'];

const MAY_HAVE_RUN = 'Check whether the call took effect before repeating it.';
const FIX =
  'If that replica has died, the others notice within a minute. If not, the operator sets TOLLGATE_PEER_URL on each to its own address.';

const refusalSchema = z.object({ error: z.object({ code: z.string(), message: z.string() }) });

/** A kind of work that only the replica which holds some process can do. */
export interface Errand<Task> {
  name: string;
  /** What the replica holds, as errors name it, such as "the deployment". */
  what: string;
  /** Never set: it only carries the task's type, which must survive JSON. */
  task?: Task;
}

type Handler<Task> = (task: Task, signal: AbortSignal | undefined) => Promise<Response>;

/** The address that the operator gave this replica for the others to reach it at, if any. */
export function peerUrlOf({ TOLLGATE_PEER_URL: text }: AllParts['variables']): string | undefined {
  if (!text) return undefined;
  const url = URL.parse(text.trim());
  if (url && /^https?:$/.test(url.protocol) && url.href === `${url.origin}/`) return url.origin;
  throw new TollgateError(
    'cannot_start',
    'TOLLGATE_PEER_URL must be the address at which other replicas reach this one, with no path, as in "http://10.0.0.7:4700".',
  );
}

/** Passes work to the replica that holds a live process. The holder does the work itself and never passes it on. */
export class Peers {
  readonly #parts: Parts<'log'>;
  readonly #instance: Instance;
  readonly #dispatcher: Dispatcher;
  readonly #seals: PeerSeals;
  readonly #handlers = new Map<string, Handler<never>>();

  constructor(parts: Parts<'clock' | 'log' | 'outbound' | 'transitCipher'>, instance: Instance) {
    this.#parts = parts;
    this.#instance = instance;
    this.#dispatcher = parts.outbound.toSelf();
    this.#seals = new PeerSeals(parts);
  }

  /** Registers how this replica does an errand. */
  register<Task>({ name }: Errand<Task>, work: Handler<Task>): void {
    this.#handlers.set(name, work);
  }

  /** Runs the errand on the instance `holderId`, which may be this one. An error that is thrown there is thrown here. */
  ask<Task>(holderId: string, errand: Errand<Task>, task: Task, signal?: AbortSignal): Promise<Response> {
    const own = holderId === this.#instance.id && this.#handlers.get(errand.name);
    return own ? own(task as never, signal) : this.#pass(holderId, errand, task, signal);
  }

  /** Does what another replica has passed to this one. */
  async serve(name: string, request: Request): Promise<Response> {
    const work = this.#handlers.get(name);
    if (!work) throw notFromReplica();
    const task = await this.#seals.open(this.#instance.id, name, request);
    const reply = await work(task as never, request.signal);
    reply.headers.set(DONE_HEADER, name);
    return reply;
  }

  async #pass<Task>(
    id: string,
    { name, what }: Errand<Task>,
    task: Task,
    signal?: AbortSignal,
  ): Promise<Response> {
    const { log } = this.#parts;
    const holder = await this.#instance.findLive(id);
    if (!holder) throw unreachable(`The replica that held ${what} has stopped.`);
    const sealed = this.#seals.seal(id, name, task);
    const reply = await send(new URL(PEER_PATH.replace('{errand}', name), holder.url), {
      method: 'POST',
      headers: { ...sealed.headers, 'x-request-id': currentRequestId() },
      body: sealed.body,
      dispatcher: this.#dispatcher,
      signal: AbortSignal.any([holder.gone, ...(signal ? [signal] : [])]),
      headersTimeout: 0,
      bodyTimeout: 0,
    }).catch((error) => {
      if (holder.gone.aborted) {
        throw unreachable(`The replica that held ${what} has stopped. ${MAY_HAVE_RUN}`);
      }
      const code = codeOf(error) ?? 'no answer';
      if (!signal?.aborted) log.warn({ replica: id, url: holder.url, code }, 'could not reach a replica');
      throw unreachable(`The replica that holds ${what} gave no answer (${code}). ${MAY_HAVE_RUN} ${FIX}`);
    });

    const { statusCode: status, headers } = reply;
    if (headers[DONE_HEADER] === name) {
      const own = new Headers();
      for (const header of REPLY_HEADERS) if (headers[header]) own.set(header, String(headers[header]));
      return new Response(responseBody(reply.body), { status, headers: own });
    }
    const text = await reply.body.text().catch(() => '');
    const refusal = refusalSchema.safeParse(jsonIn(text)).data?.error;
    if (!refusal || status === 401) {
      throw unreachable(`Another server answers at the address of the replica that holds ${what}. ${FIX}`);
    }
    // During an upgrade, the holder may know codes that this replica does not.
    throw new TollgateError(isErrorCode(refusal.code) ? refusal.code : 'internal_error', refusal.message);
  }
}

function unreachable(message: string): TollgateError {
  return new TollgateError('replica_unreachable', message, { headers: { 'retry-after': '5' } });
}
