import { z } from 'zod';
import type { Services } from '../../base/services.ts';
import { unsupported } from '../../base/validation.ts';

/** The `[composio]` table of tollgate.toml. */
export const composioSchema = z.strictObject({
  backend: unsupported('Use "builtin".', 'builtin'),
  base_url: unsupported('Remove it.'),
});

export type ComposioSettings = z.output<typeof composioSchema>;

/** Stops the start on a setting that cannot work. */
export function checkComposioSettings(_settings: ComposioSettings, _variables: Services['variables']): void {}
