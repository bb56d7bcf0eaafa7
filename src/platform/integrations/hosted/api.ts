import { z } from 'zod';
import { SECOND } from '../../../base/clock.ts';
import { messageOf, TollgateError } from '../../../base/errors.ts';
import { endpointOf, formatEndpoint } from '../../../base/hosts.ts';
import type { Parts } from '../../../base/parts.ts';
import type { Secret } from '../../../credentials/secret.ts';
import { sendWithKey } from '../../../credentials/send-with-key.ts';
import { composioKeyOf } from '../settings.ts';

export type ComposioApiParts = Parts<'composio' | 'limits' | 'outbound' | 'secretVariables'>;

const TIME_TO_ANSWER_MS = 30 * SECOND;
const QUOTED_LENGTH = 500;
/** The statuses with which Composio blames the request, and not itself or the operator's key. */
const REFUSALS = [400, 409, 422];

const complaintSchema = z.object({
  error: z.object({ message: z.string(), errors: z.array(z.string()).catch([]) }),
});

interface Call {
  body?: object;
  timeoutMs?: number;
}

export interface Reply {
  status: number;
  /** Undefined unless it is JSON. */
  json: unknown;
  /** What an error said, scrubbed. */
  complaint: string;
}

type Method = 'GET' | 'POST' | 'DELETE';

/** Composio's REST API, under the operator's key. No request is retried, since it may have taken effect. */
export class ComposioApi {
  readonly key: Secret;
  readonly origin: string;
  readonly #parts: ComposioApiParts;

  /** `beganAt` is a URL of the service where a session was made. The key goes only to the configured one. */
  constructor(parts: ComposioApiParts, beganAt = parts.composio.base_url) {
    const url = new URL(beganAt);
    const key = composioKeyOf(parts.secretVariables);
    if (!key || url.origin !== new URL(parts.composio.base_url).origin) {
      throw unavailable(
        `The session began at ${url.origin}, for which this server no longer has a key. Start a new session, or have the operator restore composio.base_url and COMPOSIO_API_KEY.`,
      );
    }
    if (url.protocol === 'http:' && !parts.outbound.allowsPrivate(endpointOf(url))) {
      throw unavailable(
        `Its key would go over plain HTTP. The operator uses https in composio.base_url, or lists "${formatEndpoint(endpointOf(url))}" under outbound.allow_private.`,
      );
    }
    this.key = key;
    this.origin = url.origin;
    this.#parts = parts;
  }

  async call<Result>(schema: z.ZodType<Result>, method: Method, path: string, call?: Call): Promise<Result> {
    return resultOf(schema, await this.send(method, path, call));
  }

  /** Every item of a list. */
  async all<Item>(item: z.ZodType<Item>, path: string, filter: Record<string, string>): Promise<Item[]> {
    const schema = z.object({ items: z.array(item), next_cursor: z.string().nullish() });
    const items: Item[] = [];
    const seen = new Set<string>();
    for (let cursor = ''; !seen.has(cursor); ) {
      seen.add(cursor);
      const query = new URLSearchParams({ ...filter, limit: '100', ...(cursor && { cursor }) });
      const page = await this.call(schema, 'GET', `${path}?${query}`);
      items.push(...page.items);
      if (!page.next_cursor) return items;
      cursor = page.next_cursor;
    }
    throw unavailable('Its list goes round in a circle. Try again later.');
  }

  /** Throws only if there is no answer. */
  async send(method: Method, path: string, { body, timeoutMs }: Call = {}): Promise<Reply> {
    const { composio, outbound, limits } = this.#parts;
    const signal = AbortSignal.timeout(timeoutMs ?? TIME_TO_ANSWER_MS);
    try {
      const { status, json } = await sendWithKey({
        method,
        url: new URL(`${composio.base_url}/api/v3.1${path}`),
        key: this.key,
        keyHeader: 'x-api-key',
        body,
        dispatcher: outbound.named,
        signal,
        reply: { what: 'Its reply', limits, limit: 'app_reply_bytes' },
      });
      return { status, json, complaint: complaintIn(json) };
    } catch (error) {
      throw unavailable(signal.aborted ? 'It did not answer in time. Try again later.' : messageOf(error));
    }
  }
}

/** Throws unless the reply is a success of that shape. */
export function resultOf<Result>(schema: z.ZodType<Result>, { status, json, complaint }: Reply): Result {
  if (REFUSALS.includes(status)) {
    throw new TollgateError('invalid_request', `Composio refused the request: ${complaint || status}`);
  }
  if (status >= 300) {
    const fix = [401, 403].includes(status) ? 'The operator checks COMPOSIO_API_KEY.' : 'Try again later.';
    throw unavailable(`It answered ${status}${complaint && ` (${complaint})`}. ${fix}`);
  }
  const parsed = schema.safeParse(json);
  if (parsed.success) return parsed.data;
  throw unavailable('Its reply is not in the form of its API. The operator checks composio.base_url.');
}

export function unavailable(causeAndFix: string): TollgateError {
  return new TollgateError('composio_unavailable', `Composio is unavailable. ${causeAndFix}`);
}

function complaintIn(json: unknown): string {
  const error = complaintSchema.safeParse(json).data?.error;
  return error ? [error.message, ...error.errors].join(' ').slice(0, QUOTED_LENGTH) : '';
}
