import { invalidField, TollgateError } from '../../base/errors.ts';
import { didYouMean } from '../../base/nearest.ts';
import { HARNESSES } from '../harnesses/index.ts';
import { parseMcpRule } from '../harnesses/permissions.ts';
import type { Platform } from '../platform.ts';
import { checkTools } from './check-tools.ts';
import type { EnvironmentConfig } from './config.ts';
import { COMPOSIO_SERVER } from './tools.ts';

/** Checks what the schema cannot: that all it names exists, and that each setting can take effect. */
export async function checkEnvironment(
  platform: Platform,
  workspaceId: string,
  config: EnvironmentConfig,
): Promise<void> {
  const checkComposioRule = await checkTools(platform, workspaceId, config.tools);
  HARNESSES[config.harness].check(config);
  for (const list of ['allow', 'deny'] as const) {
    for (const rule of config.permissions[list] ?? []) {
      checkComposioRule(rule, `permissions.${list}`);
      checkMcpRule(config, rule, `permissions.${list}`);
    }
  }
  if ((config.run_timeout_minutes ?? 0) > platform.limits.run_minutes) {
    throw invalidField(
      'run_timeout_minutes',
      `must be at most ${platform.limits.run_minutes}, unless the operator raises limits.run_minutes.`,
    );
  }
  checkSecrets(config, [...(await platform.secrets.bindings(workspaceId)).keys()]);
}

function checkMcpRule(config: EnvironmentConfig, text: string, param: string): void {
  const rule = parseMcpRule(text);
  if (!rule) return;
  const servers = config.tools?.composio ? [COMPOSIO_SERVER] : [];
  if (!servers.includes(rule.server)) {
    const fix = didYouMean(rule.server, servers) || ' Remove the rule.';
    throw invalidField(
      param,
      `has "${text}", but this environment has no MCP server "${rule.server}".${fix}`,
    );
  }
}

function checkSecrets({ secrets, env }: EnvironmentConfig, stored: string[]): void {
  for (const name of secrets) {
    if (Object.hasOwn(env, name)) {
      throw invalidField(`env.${name}`, 'is also listed under secrets. Remove it from env.');
    }
    if (stored.includes(name)) continue;
    const unused = stored.filter((other) => !secrets.includes(other));
    const others = unused.length > 0 ? ` (It has: ${unused.slice(0, 10).join(', ')}.)` : '';
    throw new TollgateError(
      'missing_secret',
      `secrets lists ${name}, which this workspace does not have.${others} Add it with: tollgate secrets set ${name}`,
      { param: 'secrets' },
    );
  }
}
