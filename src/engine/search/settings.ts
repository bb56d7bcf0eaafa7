import { z } from 'zod';
import { webUrl } from '../../base/wire.ts';
import { toolkitSettingsSchema } from '../toolkit/settings.ts';

/** The `[search]` table of tollgate.toml. */
export const searchSchema = z
  .strictObject({
    embeddings_url: webUrl.optional().describe('The base URL of an OpenAI-compatible API'),
    embeddings_model: z.string().min(1).optional().describe('The model that it serves'),
    api_key_env: toolkitSettingsSchema.shape.api_key_env,
    max_embedded_tools: z
      .int()
      .positive()
      .default(2000)
      .describe('How many tools one search compares by meaning'),
    /** How long a search waits for embeddings before it answers by words alone. */
    wait_seconds: z.number().positive().max(60).default(3).describe('How long a search waits for embeddings'),
  })
  .refine((table) => table.embeddings_url === undefined || table.embeddings_model !== undefined, {
    path: ['embeddings_model'],
    error: 'is missing. Name the model that embeddings_url serves.',
  })
  .refine((table) => table.embeddings_url !== undefined || !(table.embeddings_model ?? table.api_key_env), {
    path: ['embeddings_url'],
    error: 'is missing. Give the base URL of an OpenAI-compatible API.',
  })
  .describe('Search by meaning, beside the built-in search by words');

export type SearchSettings = z.output<typeof searchSchema>;
