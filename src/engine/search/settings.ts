import { z } from 'zod';
import { webUrl } from '../../base/wire.ts';
import { toolkitSettingsSchema } from '../toolkit/settings.ts';

/** The `[search]` table of tollgate.toml. */
export const searchSchema = z
  .strictObject({
    /** The base URL of an OpenAI-compatible API, such as "https://api.openai.com/v1". */
    embeddings_url: webUrl.optional(),
    embeddings_model: z.string().min(1).optional(),
    api_key_env: toolkitSettingsSchema.shape.api_key_env,
    /** How many tools one search compares by meaning. */
    max_embedded_tools: z.int().positive().default(2000),
    /** How long a search waits for embeddings before it answers by words alone. */
    wait_seconds: z.number().positive().max(60).default(3),
  })
  .refine((table) => table.embeddings_url === undefined || table.embeddings_model !== undefined, {
    path: ['embeddings_model'],
    error: 'is missing. Name the model that embeddings_url serves.',
  })
  .refine((table) => table.embeddings_url !== undefined || !(table.embeddings_model ?? table.api_key_env), {
    path: ['embeddings_url'],
    error: 'is missing. Give the base URL of an OpenAI-compatible API.',
  });

export type SearchSettings = z.output<typeof searchSchema>;
