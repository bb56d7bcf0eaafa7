import { sql } from 'kysely';
import type { Dispatcher } from 'undici';
import { z } from 'zod';
import { DAY } from '../../base/clock.ts';
import { TollgateError } from '../../base/errors.ts';
import type { Parts } from '../../base/parts.ts';
import type { Secret } from '../../credentials/secret.ts';
import { sendWithKey } from '../../credentials/send-with-key.ts';
import { llmKeyOf, type WorkbenchSettings } from './settings.ts';

const replySchema = z.object({
  choices: z.tuple([z.object({ message: z.object({ content: z.string() }) })], z.unknown()),
});

/** The OpenAI-compatible endpoint behind `invoke_llm`. The operator pays for it, so each tool session has a daily limit. */
export class Llm {
  readonly #parts: Parts<'db' | 'clock' | 'limits'>;
  readonly #settings: NonNullable<WorkbenchSettings['llm']>;
  readonly #url: URL;
  readonly #key: Secret | undefined;
  readonly #dispatcher: Dispatcher;

  constructor(
    parts: Parts<'db' | 'clock' | 'limits' | 'outbound' | 'secretVariables'>,
    settings: NonNullable<WorkbenchSettings['llm']>,
  ) {
    this.#parts = parts;
    this.#settings = settings;
    this.#url = new URL(settings.base_url.replace(/(\/chat\/completions)?\/*$/, '/chat/completions'));
    this.#key = llmKeyOf(settings, parts.secretVariables);
    this.#dispatcher = parts.outbound.trusting(this.#url);
  }

  async ask(toolSessionId: string, prompt: string, signal: AbortSignal | undefined): Promise<string> {
    await this.#count(toolSessionId);
    const { model, max_tokens } = this.#settings;
    // OpenAI's newer models refuse the older name, which is the only one that many other servers know.
    const cap = this.#url.hostname === 'api.openai.com' ? 'max_completion_tokens' : 'max_tokens';
    const { status, json } = await sendWithKey({
      method: 'POST',
      url: this.#url,
      key: this.#key,
      body: { model, [cap]: max_tokens, messages: [{ role: 'user', content: prompt }] },
      dispatcher: this.#dispatcher,
      signal,
      who: "the operator's model",
      reply: { what: "The model's reply", limits: this.#parts.limits, limit: 'request_bytes' },
    });
    // The endpoint's error text is not passed on, since some endpoints quote the key.
    const text = status === 200 ? replySchema.safeParse(json).data?.choices[0].message.content : undefined;
    if (text === undefined) {
      const what =
        status === 429 ? 'Wait, and try again.' : 'Have the operator check [workbench.llm] in tollgate.toml.';
      throw new TollgateError('app_error', `The model answered ${status}, with no text. ${what}`);
    }
    return text;
  }

  /** In one statement, so that it is exact with any number of threads and servers. */
  async #count(id: string): Promise<void> {
    const { db, clock } = this.#parts;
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
