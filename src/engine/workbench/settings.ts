import { z } from 'zod';
import { TollgateError } from '../../base/errors.ts';
import { HOST_PATTERN_HELP, isHostPattern } from '../../base/hosts.ts';
import { webUrl } from '../../base/wire.ts';
import type { Secret } from '../../credentials/secret.ts';
import { keyIn, type SecretVariables } from '../../credentials/variables.ts';
import { toolkitSettingsSchema } from '../toolkit/settings.ts';

const absolutePath = z.string().startsWith('/', 'must be an absolute path.');

/** The `[workbench]` table of tollgate.toml. */
export const workbenchSettingsSchema = z
  .strictObject({
    python: absolutePath.optional().describe('The path of its Python'),
    folders: z
      .array(absolutePath)
      .default([])
      .describe('Folders of the server that it may read, such as a virtual environment'),
    allow: z
      .array(z.string().refine((host) => host === '*' || isHostPattern(host), HOST_PATTERN_HELP))
      .default([])
      .describe('The hosts that it may reach, unless an environment decides that'),
    llm: z
      .strictObject({
        base_url: webUrl.describe('The address of its API'),
        model: z.string().min(1).describe("The model's name"),
        api_key_env: toolkitSettingsSchema.shape.api_key_env,
        max_tokens: z.int().positive().default(4096).describe('The longest answer'),
        calls_per_day: z.int().min(0).default(200).describe('For each tool session'),
      })
      .optional()
      .describe('An OpenAI-compatible model that its code may ask'),
  })
  .describe('The Python workbench');

export type WorkbenchSettings = z.output<typeof workbenchSettingsSchema>;

/** Throws if the variable that should hold the model's key does not. */
export function llmKeyOf(llm: WorkbenchSettings['llm'], variables: SecretVariables): Secret | undefined {
  if (!llm?.api_key_env) return undefined;
  const key = keyIn(variables, llm.api_key_env);
  if (key) return key;
  throw new TollgateError(
    'cannot_start',
    `workbench.llm.api_key_env names ${llm.api_key_env}, which does not hold a key. Set that variable to the key, on one line.`,
  );
}
