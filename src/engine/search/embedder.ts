import type { Dispatcher } from 'undici';
import { z } from 'zod';
import { MINUTE } from '../../base/clock.ts';
import { TollgateError } from '../../base/errors.ts';
import type { Limits } from '../../base/limits.ts';
import type { Parts } from '../../base/parts.ts';
import type { Secret } from '../../credentials/secret.ts';
import { sendWithKey } from '../../credentials/send-with-key.ts';
import type { SecretVariables } from '../../credentials/variables.ts';
import { keyIn } from '../../credentials/variables.ts';
import type { SearchSettings } from './settings.ts';

const TIMEOUT_MS = MINUTE;
const BYTE_RANGE = 127;

const replySchema = z.object({
  data: z.array(z.object({ index: z.int().optional(), embedding: z.array(z.number()).min(1) })),
});

/** An embedding at one byte a dimension. `scale` brings it to length 1. */
export interface Vector {
  values: Int8Array;
  scale: number;
}

/** A client of an OpenAI-compatible `/embeddings` endpoint. */
export class Embedder {
  readonly #url: URL;
  readonly #model: string | undefined;
  readonly #key: Secret | undefined;
  readonly #dispatcher: Dispatcher;
  readonly #limits: Limits;

  constructor(
    { outbound, secretVariables, limits }: Parts<'outbound' | 'secretVariables' | 'limits'>,
    baseUrl: string,
    settings: SearchSettings,
  ) {
    this.#url = new URL(baseUrl.replace(/(\/embeddings)?\/*$/, '/embeddings'));
    this.#model = settings.embeddings_model;
    this.#key =
      settings.api_key_env === undefined ? undefined : requireKey(secretVariables, settings.api_key_env);
    this.#dispatcher = outbound.trusting(this.#url);
    this.#limits = limits;
  }

  /** One vector for each text, in order. An error never quotes the reply, which may repeat the key. */
  async embed(texts: string[]): Promise<Vector[]> {
    const { host } = this.#url;
    const { status, json } = await sendWithKey({
      method: 'POST',
      url: this.#url,
      key: this.#key,
      body: { model: this.#model, input: texts, encoding_format: 'float' },
      dispatcher: this.#dispatcher,
      signal: AbortSignal.timeout(TIMEOUT_MS),
      reply: {
        what: `The reply of ${host}`,
        limits: this.#limits,
        limit: 'app_reply_bytes',
        roundsNumbers: true,
      },
    });
    if (status !== 200) {
      throw new TollgateError(
        'app_error',
        `${host} answered ${status}. Check the URL, model and key in [search].`,
      );
    }
    const items = replySchema.safeParse(json).data?.data;
    if (items?.length !== texts.length) {
      throw new TollgateError(
        'app_error',
        `${host} did not send one embedding for each text. Check search.embeddings_url.`,
      );
    }
    return items.sort((a, b) => (a.index ?? 0) - (b.index ?? 0)).map(({ embedding }) => shrink(embedding));
  }
}

export function cosine(a: Vector, b: Vector): number {
  let sum = 0;
  for (let at = 0; at < a.values.length; at++) sum += (a.values[at] ?? 0) * (b.values[at] ?? 0);
  return sum * a.scale * b.scale;
}

function shrink(embedding: number[]): Vector {
  const largest = embedding.reduce((most, value) => Math.max(most, Math.abs(value)), Number.MIN_VALUE);
  const values = Int8Array.from(embedding, (value) => Math.round((value / largest) * BYTE_RANGE));
  return { values, scale: 1 / (Math.sqrt(values.reduce((sum, value) => sum + value * value, 0)) || 1) };
}

function requireKey(variables: SecretVariables, name: string): Secret {
  const key = keyIn(variables, name);
  if (key) return key;
  throw new TollgateError(
    'cannot_start',
    `search.api_key_env names ${name}, which does not hold a key. Set that variable to the key, on one line.`,
  );
}
