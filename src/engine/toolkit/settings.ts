import { z } from 'zod';
import { variableName, webUrl } from '../../base/wire.ts';

export const tenantSchema = z
  .string()
  .trim()
  .regex(
    /^[a-z\d]([a-z\d.-]*[a-z\d])?$/i,
    'must be a directory (tenant) id, or a domain such as acme.onmicrosoft.com.',
  );

export const appHostSchema = z.string().trim().min(1);

/** One `[toolkits.*]` table of tollgate.toml. */
export const toolkitSettingsSchema = z.strictObject({
  base_url: webUrl.optional().describe('The address of its API'),
  authorize_url: webUrl.optional().describe('Where people sign in by OAuth'),
  token_url: webUrl.optional().describe('Where OAuth tokens come from'),
  revoke_url: webUrl.optional().describe('Where OAuth tokens are revoked'),
  client_id: z.string().min(1).optional().describe("The operator's OAuth app"),
  client_secret_env: variableName.optional().describe("The variable that holds that app's secret"),
  tenant: tenantSchema.optional().describe('For a Microsoft app of one tenant: its directory id'),
  host: appHostSchema.optional().describe('For an OAuth app on a self-hosted server: its host'),
  scopes: z.array(z.string()).optional().describe('The OAuth scopes to ask for'),
  pace: z
    .number()
    .positive()
    .optional()
    .describe('How many times its usual pace an account may go, where the app allows more'),
  provider: z.string().optional().describe('For composio_search: the search service'),
  api_key_env: variableName.optional().describe('The variable that holds its key'),
});

export const toolkitsSchema = z
  .record(z.string(), toolkitSettingsSchema)
  .default({})
  .describe("Settings for one toolkit, by its slug, or for a family's OAuth app");

export type ToolkitSettings = z.output<typeof toolkitSettingsSchema>;
