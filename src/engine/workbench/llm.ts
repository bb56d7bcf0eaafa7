import { sql } from 'kysely';
import { type Dispatcher, request } from 'undici';
import { z } from 'zod';
import { DAY } from '../../base/clock.ts';
import { TollgateError } from '../../base/errors.ts';
import { readJson } from '../../base/json.ts';
import { readBounded } from '../../base/limits.ts';
import { unreachable } from '../../base/outbound/outbound.ts';
import type { Services } from '../../base/services.ts';
import type { Secret } from '../../credentials/secret.ts';
import { llmKeyOf, type WorkbenchSettings } from './settings.ts';

const replySchema = z.object({
  choices: z.tuple([z.object({ message: z.object({ content: z.string() }) })], z.unknown()),
});

/** The OpenAI-compatible endpoint behind `invoke_llm`. The operator pays for it, so each tool session has a ration. */
export class Llm {
  readonly #services: Services;
  readonly #settings: NonNullable<WorkbenchSettings['llm']>;
  readonly #url: URL;
  readonly #key: Secret | undefined;
  readonly #dispatcher: Dispatcher;

  constructor(services: Services, settings: NonNullable<WorkbenchSettings['llm']>) {
    this.#services = services;
    this.#settings = settings;
    this.#url = new URL(settings.base_url.replace(/(\/chat\/completions)?\/*$/, '/chat/completions'));
    this.#key = llmKeyOf(settings, services.variables);
    this.#dispatcher = services.outbound.trusting(this.#url);
  }

  async ask(toolSessionId: string, prompt: string, signal: AbortSignal | undefined): Promise<string> {
    await this.#count(toolSessionId);
    const { status, body } = await this.#send(prompt, signal).catch((error) => {
      throw unreachable("the operator's model", error);
    });
    // Its own words about a failure are not passed on: some quote the key.
    const text = status === 200 ? textIn(body) : undefined;
    if (text === undefined) {
      const what =
        status === 429 ? 'Wait, and try again.' : 'Have the operator check [workbench.llm] in tollgate.toml.';
      throw new TollgateError('app_error', `The model answered ${status}, with no text. ${what}`);
    }
    return this.#key ? text.replaceAll(this.#key.reveal(), String(this.#key)) : text;
  }

  async #send(content: string, signal: AbortSignal | undefined): Promise<{ status: number; body: Buffer }> {
    const { model, max_tokens } = this.#settings;
    // OpenAI's newer models refuse the older name, which is the only one that many other servers know.
    const cap = this.#url.hostname === 'api.openai.com' ? 'max_completion_tokens' : 'max_tokens';
    const reply = await request(this.#url, {
      method: 'POST',
      dispatcher: this.#dispatcher,
      signal,
      headers: {
        'content-type': 'application/json',
        authorization: this.#key && `Bearer ${this.#key.reveal()}`,
      },
      body: JSON.stringify({ model, [cap]: max_tokens, messages: [{ role: 'user', content }] }),
    });
    const body = await readBounded(reply.body, "The model's reply", this.#services.limits, 'request_bytes');
    return { status: reply.statusCode, body };
  }

  /** In one statement, so that it is exact with any number of threads and servers. */
  async #count(id: string): Promise<void> {
    const { db, clock } = this.#services;
    const { calls_per_day } = this.#settings;
    const today = Math.floor(clock.now() / DAY);
    const used = sql<number>`case when llm_day = ${today} then llm_calls else 0 end`;
    const { numUpdatedRows } = await db
      .updateTable('workbenches')
      .set({ llm_day: today, llm_calls: sql`${used} + 1` })
      .where('id', '=', id)
      .where(used, '<', calls_per_day)
      .executeTakeFirst();
    if (numUpdatedRows > 0n) return;
    throw new TollgateError(
      'rate_limited',
      `This session has used its ${calls_per_day} model calls for today (workbench.llm.calls_per_day). Do not try again before midnight UTC.`,
    );
  }
}

function textIn(body: Buffer): string | undefined {
  try {
    return replySchema.parse(readJson(body.toString())).choices[0].message.content;
  } catch {
    return undefined;
  }
}
