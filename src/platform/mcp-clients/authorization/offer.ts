import { readJson } from '../../../base/json.ts';
import { isBrowser } from '../../../engine/toolkit/mcp-server.ts';
import type { Caller } from '../../../tenancy/keys.ts';
import { dailyCapOf, type EnvironmentConfig } from '../../environments/config.ts';
import { type GrantParts, toolsOf } from '../../environments/preview/grants.ts';
import type { Grants } from '../../environments/preview/wire.ts';
import type { EnvironmentRow } from '../../environments/rows.ts';
import { userFor } from '../../integrations/tool-settings.ts';
import { type EndpointSessionParts, servedTools } from '../endpoint/tool-session.ts';

export type OfferParts = GrantParts & EndpointSessionParts;

/** What a client would get, one sentence for each fact. Throws if the endpoint would refuse this caller. */
export async function offerInWords(
  parts: OfferParts,
  caller: Caller,
  environment: EnvironmentRow,
): Promise<string[]> {
  const config: EnvironmentConfig = readJson(environment.config);
  const settings = servedTools(parts, config);
  const catalog = await parts.catalogs.ofUser(userFor(caller, settings));
  // The endpoint serves neither a workbench nor a browser.
  const browsers = catalog.toolkits.filter(isBrowser).map(({ slug }) => slug);
  const served = { ...config, tools: { composio: { ...settings, workbench: false } } };
  const { toolkits, other_toolkits } = await toolsOf(parts, caller.workspaceId, served);
  const apps = toolkits
    .filter(({ slug }) => !browsers.includes(slug))
    .filter(({ tools, tools_left_out }) => tools.length > 0 || tools_left_out === 0);
  return [
    ...apps.map(appInWords),
    ...(other_toolkits ? [restInWords(other_toolkits, apps.length > 0)] : []),
    settings.accounts === 'personal'
      ? 'It acts as you, through your personal accounts.'
      : "It acts through the workspace's shared accounts.",
    Object.values(settings.require_approval ?? {}).flat().length > 0
      ? 'Some calls wait until a person approves them.'
      : 'No call waits for approval.',
    `Your daily cap of ${dailyCapOf(config).toLocaleString('en')} tool calls applies, and each call is on record.`,
    'If an admin changes the environment, the client gets what it grants then.',
  ];
}

function appInWords({ name, tools }: Grants['toolkits'][number]): string {
  if (tools.length === 0)
    return `${name}: tools that its own server lists to each account, which may change things.`;
  const writers = tools.filter(({ tags }) => !tags.includes('readOnlyHint')).length;
  const guarded = tools.filter(({ needs_approval }) => needs_approval).length;
  const count = `${tools.length.toLocaleString('en')} ${tools.length === 1 ? 'tool' : 'tools'}`;
  const writing = writers === 0 ? 'read-only' : `of which ${writers.toLocaleString('en')} can change things`;
  return `${name}: ${count}, ${writing}${guarded > 0 ? `, ${guarded} only with approval` : ''}.`;
}

function restInWords({ slugs, with_tags }: NonNullable<Grants['other_toolkits']>, hasNamed: boolean): string {
  const onlyReads = with_tags?.length === 1 && with_tags[0] === 'readOnlyHint';
  const rights = onlyReads ? 'read-only' : 'to read and to change things';
  return `Any of ${slugs.length} ${hasNamed ? 'other ' : ''}apps that has an account, ${rights}.`;
}
