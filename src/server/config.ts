import { createReadStream } from 'node:fs';
import { z } from 'zod';
import { parseToml } from '../base/documents.ts';
import { codeOf, TollgateError } from '../base/errors.ts';
import { limitsSchema, readBounded } from '../base/limits.ts';
import { outboundSchema } from '../base/outbound/outbound.ts';
import { unsupported, validate } from '../base/validation.ts';
import { Catalog } from '../engine/catalog/catalog.ts';
import { auditSchema } from '../platform/audit/settings.ts';
import { pricingSchema } from '../platform/billing/pricing.ts';
import { builtInToolkits } from '../toolkits/index.ts';

export const catalog = new Catalog(builtInToolkits);

const baseUrl = z
  .string()
  .refine(
    (text) => /^https?:\/\/[^@?#]+$/.test(text) && URL.canParse(text),
    'must be a URL such as "https://example.com/api", with no password or query.',
  );

const NO_OAUTH = unsupported('Remove it: accounts connect with a token.');

const toolkitSchema = z.strictObject({
  base_url: baseUrl.optional(),
  authorize_url: NO_OAUTH,
  token_url: NO_OAUTH,
  revoke_url: NO_OAUTH,
  client_id: NO_OAUTH,
  client_secret_env: NO_OAUTH,
  scopes: NO_OAUTH,
});

/** tollgate.toml. */
const configSchema = z.strictObject({
  public_url: baseUrl.optional(),
  agent_tools: z.boolean().default(true),
  pricing: pricingSchema.prefault({}),
  limits: limitsSchema.prefault({}),
  outbound: outboundSchema.prefault({}),
  audit: auditSchema.prefault({}),
  composio: z
    .strictObject({ backend: unsupported('Use "builtin".', 'builtin'), base_url: unsupported('Remove it.') })
    .optional(),
  toolkits: z.record(z.string(), toolkitSchema).default({}),
});

export type Config = z.output<typeof configSchema>;

export function parseConfig(document: unknown): Config {
  const config = validate(configSchema, document);
  const toolkits = Object.entries(config.toolkits).map(([slug, settings]) => [
    catalog.toolkit(slug, `toolkits.${slug}`).slug,
    settings,
  ]);
  return { ...config, toolkits: Object.fromEntries(toolkits) };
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
