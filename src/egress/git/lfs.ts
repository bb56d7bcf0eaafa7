// Git LFS asks its host where each object lies: https://github.com/git-lfs/git-lfs/blob/main/docs/api/batch.md
// The answer often names another host, and holds a token that can do more than the session may. So the proxy keeps
// the answer, and the sandbox gets a ticket for which the proxy makes that one transfer.

import type { ServerResponse } from 'node:http';
import { pipeline } from 'node:stream/promises';
import { LRUCache } from 'lru-cache';
import type { Dispatcher } from 'undici';
import { z } from 'zod';
import { TollgateError } from '../../base/errors.ts';
import { type Endpoint, endpointOf, formatEndpoint, isSameSite } from '../../base/hosts.ts';
import { randomHex } from '../../base/ids.ts';
import { jsonIn } from '../../base/json.ts';
import { decoded, encodingsIn } from '../../base/outbound/encodings.ts';
import { ask, forward, type Outgoing } from '../forward.ts';
import { relayed } from '../garbage.ts';
import type { Header } from '../request.ts';
import { HeadReader } from './packets.ts';

/** Below a repository's URL. */
export const LFS_BATCH = '/info/lfs/objects/batch';
export const LFS_TICKETS = '/info/lfs/tollgate';

const MEDIA_TYPE = 'application/vnd.git-lfs+json';
const METHODS = { download: 'GET', upload: 'PUT', verify: 'POST' };
const BATCH_BYTES = 4 * 2 ** 20;
const TICKETS_BYTES = 8 * 2 ** 20;
const MAX_REDIRECTS = 5;

// A host builds its addresses from the request, and the proxy goes to them with a token. So the sandbox must have no
// say in them: not by an id such as "../api", and not by a header such as X-Forwarded-Host.
const OBJECT_ID = /^[0-9a-f]{64}$/;
const BATCH_HEADER = /^(accept(-encoding)?|authorization|content-(encoding|length|type)|user-agent)$/;

const actionSchema = z.object({
  href: z.url({ protocol: /^https?$/ }),
  header: z.record(z.string(), z.string()).nullish(),
  expires_in: z.number().nullish(),
  expires_at: z.string().nullish(),
});

const batchSchema = z.object({
  transfer: z.string().optional(),
  objects: z.array(
    z.object({
      oid: z.string(),
      size: z.number(),
      authenticated: z.boolean().nullish(),
      actions: z
        .object({ download: actionSchema, upload: actionSchema, verify: actionSchema })
        .partial()
        .nullish(),
      error: z.object({ code: z.number(), message: z.string() }).nullish(),
    }),
  ),
});

type LfsObject = z.output<typeof batchSchema>['objects'][number];

interface Transfer {
  method: string;
  href: string;
  headers: Header[];
  /** Whether the host expects the same credential as for the batch. */
  needsCredential: boolean;
}

/** One sandbox's transfers. */
export class LfsTransfers {
  readonly #dispatcherFor: (endpoint: Endpoint) => Dispatcher;
  /** By the URL that the sandbox got. */
  #tickets: LRUCache<string, Transfer> | undefined;

  constructor(dispatcherFor: (endpoint: Endpoint) => Dispatcher) {
    this.#dispatcherFor = dispatcherFor;
  }

  relayBatch(outgoing: Outgoing, response: ServerResponse, mayUpload: boolean): Promise<void> {
    const withTickets = (object: LfsObject): LfsObject => {
      const { oid, size, actions } = object;
      const refused = (code: number, message: string): LfsObject => ({ oid, size, error: { code, message } });
      if (!OBJECT_ID.test(oid)) return refused(422, "An object's id must be its SHA-256 hash.");
      if (actions?.upload && !mayUpload) return refused(403, 'This session may not push.');
      return this.#withTickets(object, outgoing);
    };
    async function* filter(
      body: AsyncIterable<Buffer>,
      status: number,
      type: string,
    ): AsyncGenerator<Buffer> {
      if (status >= 300) return yield* body;
      const text = String(await new HeadReader(body, BATCH_BYTES, outgoing.memory).take(BATCH_BYTES));
      const batch = batchSchema.safeParse(jsonIn(text)).data;
      if (!batch || !type.startsWith(MEDIA_TYPE)) throw new Error('The reply is not that of an LFS server.');
      yield Buffer.from(JSON.stringify({ ...batch, objects: batch.objects.map(withTickets) }));
    }
    const headers = outgoing.headers.filter(
      ([name]) => BATCH_HEADER.test(name) || outgoing.uses.some(({ header }) => header === name),
    );
    return forward({ ...outgoing, headers, filter }, response);
  }

  async relayTransfer(outgoing: Outgoing, response: ServerResponse): Promise<void> {
    const { upstream, request, scrubber, memory } = outgoing;
    let transfer = this.#tickets?.get(upstream.origin + request.path);
    if (transfer?.method !== request.method) {
      throw new TollgateError('not_found', 'The proxy knows of no such LFS transfer. Run the command again.');
    }
    let reply = await this.#send(transfer, outgoing);
    for (let left = MAX_REDIRECTS; left > 0 && request.method === 'GET' && reply.headers.location; left--) {
      await reply.body.dump();
      const { href } = new URL(String(reply.headers.location), transfer.href);
      const isSameOrigin: boolean = new URL(href).origin === new URL(transfer.href).origin;
      transfer = { ...transfer, href, ...(!isSameOrigin && { headers: [], needsCredential: false }) };
      reply = await this.#send(transfer, outgoing);
    }
    outgoing.onAnswered(reply.statusCode);
    if (request.method === 'GET' && reply.statusCode === 200) {
      const object = decoded(reply.body, encodingsIn(reply.headers), memory);
      return pipeline(scrubber.stream(relayed(object)), response.writeHead(200));
    }
    // A store's error can quote the signed request.
    await reply.body.dump();
    const message = `${new URL(transfer.href).host} answered ${reply.statusCode}.`;
    response.writeHead(reply.statusCode, { 'content-type': MEDIA_TYPE }).end(JSON.stringify({ message }));
  }

  #withTickets(object: LfsObject, { upstream, request }: Outgoing): LfsObject {
    this.#tickets ??= new LRUCache({
      maxSize: TICKETS_BYTES,
      sizeCalculation: (transfer, url) => JSON.stringify(transfer).length + url.length,
    });
    const repository = request.path.slice(0, request.path.indexOf(LFS_BATCH));
    const header = Object.fromEntries(request.headers.filter(([name]) => name === 'authorization'));
    const actions: LfsObject['actions'] = {};
    for (const name of ['download', 'upload', 'verify'] as const) {
      const action = object.actions?.[name];
      if (!action) continue;
      const headers = Object.entries(action.header ?? {})
        .map(([key, value]): Header => [key.toLowerCase(), value])
        .filter(([key]) => !/^(host|content-length|transfer-encoding)$/.test(key));
      const needsCredential = !object.authenticated && !headers.some(([key]) => key === 'authorization');
      const ticket = `${repository}${LFS_TICKETS}/${randomHex(32)}`;
      this.#tickets.set(upstream.origin + ticket, {
        method: METHODS[name],
        href: action.href,
        headers,
        needsCredential,
      });
      actions[name] = { ...action, href: new URL(upstream.origin).origin + ticket, header };
    }
    return { ...object, authenticated: true, actions: object.actions && actions };
  }

  #send({ href, headers, needsCredential }: Transfer, outgoing: Outgoing): Promise<Dispatcher.ResponseData> {
    const url = new URL(href);
    const { request } = outgoing;
    if (request.isTls && url.protocol !== 'https:') {
      throw new TollgateError(
        'upstream_unreachable',
        `${request.endpoint.host} names ${url.origin} for its LFS objects, which is not HTTPS. Correct its settings.`,
      );
    }
    const endpoint = endpointOf(url);
    const isSameHost = isSameSite(request.endpoint, url);
    const isSigned = isSameHost && needsCredential;
    const passes = ([name]: Header): boolean =>
      (/^(accept|content-length|content-type|user-agent)$/.test(name) ||
        (isSigned && name === 'authorization')) &&
      !headers.some(([given]) => given === name);
    return ask({
      ...outgoing,
      upstream: {
        origin: `${url.protocol}//${formatEndpoint(endpoint)}`,
        dispatcher: isSameHost ? outgoing.upstream.dispatcher : this.#dispatcherFor(endpoint),
      },
      request: { ...request, endpoint, path: url.pathname, target: url.pathname + url.search },
      headers: [...outgoing.headers.filter(passes), ...headers],
      uses: isSigned ? outgoing.uses : [],
    });
  }
}
