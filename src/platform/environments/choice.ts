import { z } from 'zod';
import type { Database } from '../../base/database/database.ts';
import { invalidField, TollgateError } from '../../base/errors.ts';
import type { Caller } from '../../tenancy/keys.ts';
import { ADMINS } from '../../tenancy/route.ts';
import { environmentConfigSchema } from './config.ts';
import { type Recipe, recipeOfFile, savedRecipe } from './environments.ts';

/** The fields of a request that say what a session starts from. */
export const choiceSchema = z.strictObject({
  environment_id: z.string().optional().describe('A saved environment, by its id or name'),
  environment_version: z.int().positive().optional().describe('The version that you saw. Any other is a 409'),
  environment: environmentConfigSchema
    .optional()
    .describe('In place of a saved one, and for this session alone. It takes an admin key'),
});

export function chosenRecipe(
  db: Database,
  { workspaceId, kind }: Caller,
  { environment_id, environment_version, environment }: z.output<typeof choiceSchema>,
): Promise<Recipe> {
  if (!environment) {
    if (environment_id === undefined) throw invalidField('environment_id', 'is missing. Add it.');
    return savedRecipe(db, workspaceId, environment_id, environment_version);
  }
  if (!ADMINS.includes(kind)) {
    throw new TollgateError(
      'permission_denied',
      'Only an admin key may choose what a session is granted. Name a saved environment in environment_id.',
      { param: 'environment' },
    );
  }
  if ((environment_id ?? environment_version) !== undefined) {
    throw invalidField(
      'environment',
      'cannot go with environment_id or environment_version. Give one or the other.',
    );
  }
  return recipeOfFile(db, workspaceId, environment);
}
