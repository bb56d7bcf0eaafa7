import { createReadStream } from 'node:fs';
import { z } from 'zod';
import { parseToml } from '../base/documents.ts';
import { codeOf, TollgateError } from '../base/errors.ts';
import { endpointOf, formatEndpoint } from '../base/hosts.ts';
import { limitsSchema, readBounded } from '../base/limits.ts';
import { retentionSchema } from '../base/retention.ts';
import { validate } from '../base/validation.ts';
import { webUrl } from '../base/wire.ts';
import { toolkitOrFamily } from '../engine/accounts/auth/families.ts';
import { Catalog } from '../engine/catalog/catalog.ts';
import { whyToolkitIsGone } from '../engine/catalog/removed.ts';
import { mcpSettingsSchema } from '../engine/mcp-servers/settings.ts';
import { searchSchema } from '../engine/search/settings.ts';
import { toolkitsSchema } from '../engine/toolkit/settings.ts';
import { workbenchSettingsSchema } from '../engine/workbench/settings.ts';
import { computeSchema } from '../platform/compute/settings.ts';
import { toolchainSettingsSchema } from '../platform/environments/toolchains/wanted.ts';
import { agentToolsSchema, composioSchema } from '../platform/integrations/settings.ts';
import { pricingSchema } from '../platform/ledger/pricing.ts';
import { sandboxSchema } from '../sandbox/settings.ts';
import { signInSchema } from '../tenancy/provider/settings.ts';
import { builtInToolkits } from '../toolkits/index.ts';
import { shutdownSchema } from './drain.ts';
import { logSchema } from './log-settings.ts';
import { outboundSchema } from './outbound-settings.ts';

/** tollgate.toml. Each table's keys, defaults and descriptions are in the subject that reads it. */
export const configSchema = z.strictObject({
  public_url: webUrl.optional().describe('The address at which people and apps reach this server'),
  sign_in: signInSchema.optional(),
  agent_tools: agentToolsSchema,
  pricing: pricingSchema.prefault({}),
  limits: limitsSchema.prefault({}),
  outbound: outboundSchema.prefault({}),
  sandbox: sandboxSchema.prefault({}),
  toolchains: toolchainSettingsSchema.prefault({}),
  search: searchSchema.prefault({}),
  workbench: workbenchSettingsSchema.prefault({}),
  mcp_servers: mcpSettingsSchema.prefault({}),
  compute: computeSchema.prefault({}),
  retention: retentionSchema.prefault({}),
  log: logSchema.prefault({}),
  shutdown: shutdownSchema.prefault({}),
  composio: composioSchema.prefault({}),
  toolkits: toolkitsSchema,
});

export type Config = z.output<typeof configSchema> & { catalog: Catalog };

export function parseConfig(document: unknown): Config {
  const config = validate(configSchema, document);
  // A table for a toolkit that this release no longer has must not stop the server.
  const tables = Object.entries(config.toolkits).filter(([slug]) => !whyToolkitIsGone(slug));
  const toolkits = Object.fromEntries(tables.map(([slug, settings]) => [slug.toLowerCase(), settings]));
  const catalog = new Catalog(builtInToolkits(toolkits));
  for (const [slug] of tables) toolkitOrFamily(catalog, slug, `toolkits.${slug}`);
  return { ...config, toolkits, catalog, outbound: withComposioHost(config) };
}

/** A `composio.base_url` names its host as well as `allow_private` would. */
function withComposioHost({ outbound, composio }: z.output<typeof configSchema>): Config['outbound'] {
  if (composio.base_url === composioSchema.parse({}).base_url) return outbound;
  const host = formatEndpoint(endpointOf(new URL(composio.base_url)));
  return { ...outbound, allow_private: [...outbound.allow_private, host] };
}

/** The defaults, if there is no file. */
export async function loadConfig(path: string | undefined): Promise<Config> {
  const defaults = parseConfig({});
  if (path === undefined) return defaults;
  try {
    return parseConfig(
      parseToml(await readBounded(createReadStream(path), 'The file', defaults.limits, 'toml_bytes')),
    );
  } catch (error) {
    const problem =
      error instanceof TollgateError ? error.message : `cannot be read (${codeOf(error)}). Check the path.`;
    throw new TollgateError('cannot_start', `${path}: ${problem}`);
  }
}
