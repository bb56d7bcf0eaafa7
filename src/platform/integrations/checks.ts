import { invalidField, type TollgateError } from '../../base/errors.ts';
import { didYouMean } from '../../base/nearest.ts';
import { META_TOOLS } from '../../engine/meta-tools/index.ts';
import type { ToolSessionSettings } from '../../engine/tool-sessions/settings.ts';
import { parseMcpRule } from '../harnesses/permissions.ts';
import { COMPOSIO_PLACE, COMPOSIO_SERVER } from './tool-backend.ts';

// The checks that both backends make.

export const META_TOOL_SLUGS = META_TOOLS.map(({ slug }) => slug);

/** Refuses settings for a toolkit that the session could not use. */
export function checkToolkitTables(
  settings: ToolSessionSettings,
  isAllowed: (slug: string, param: string) => boolean,
): void {
  for (const table of ['tools', 'connected_accounts', 'auth_configs'] as const) {
    for (const slug of Object.keys(settings[table] ?? {})) {
      const param = `${COMPOSIO_PLACE}${table}.${slug}`;
      if (isAllowed(slug, param)) continue;
      throw invalidField(
        param,
        `has no effect, because ${COMPOSIO_PLACE}toolkits leaves ${slug} out. Remove one or the other.`,
      );
    }
  }
}

/** Refuses a rule that names a tool which `server` does not have. A mistyped deny rule would let its tool run. */
export function checkToolRule(server: string, tools: string[], text: string, param: string): void {
  const rule = parseMcpRule(text);
  const tool = rule?.server === server ? rule.tool : undefined;
  if (tool === undefined || tools.includes(tool)) return;
  throw invalidField(param, `has "${text}", but ${server} has no tool "${tool}".${didYouMean(tool, tools)}`);
}

export function checkMetaToolRule(text: string, param: string): void {
  checkToolRule(COMPOSIO_SERVER, META_TOOL_SLUGS, text, param);
}

export function appToolInRule(text: string, param: string, toolkit: string, tool: string): TollgateError {
  return invalidField(
    param,
    `has "${text}", which can never apply: app tools run inside COMPOSIO_MULTI_EXECUTE_TOOL. ` +
      `Filter it under [tools.composio] instead: tools = { ${toolkit} = { disable = ["${tool}"] } }`,
  );
}

export function tokenNotEnough(toolkit: string): TollgateError {
  return invalidField('token', `is not enough for ${toolkit}. Send "credentials", or use a Connect Link.`);
}
