import { isJsonObject } from '../../../base/json.ts';
import type { Parts } from '../../../base/parts.ts';
import type { Attempt } from '../../../engine/calls/record.ts';
import { META_TOOL_SLUGS } from '../checks.ts';
import { type Call, isBatch, normalizeSlug } from './calls.ts';

const ACCOUNT_LENGTH = 200;

/** The app tools that a call asks for, in order, as the record takes them. It reads a call that is refused as well. */
export async function attemptsIn(
  { catalogs, knownValues, limits }: Parts<'catalogs' | 'knownValues' | 'limits'>,
  workspaceId: string,
  call: Call,
): Promise<Attempt[]> {
  if (!isBatch(call) && META_TOOL_SLUGS.includes(call.name)) return [];
  const scrubber = await knownValues.of(workspaceId);
  const items = isBatch(call)
    ? [call.args.tools].flat().filter(isJsonObject).slice(0, limits.batch_tools)
    : [{ tool_slug: call.givenName, arguments: call.args, account: undefined }];
  return items.map(({ tool_slug, arguments: args, account }) => {
    // A secret would not be found once it is in upper case.
    const tool = normalizeSlug(scrubber.text(typeof tool_slug === 'string' ? tool_slug : ''));
    // Composio has more tools than this catalog. Its slugs begin with their toolkit's.
    const known = catalogs.builtIn.findTool(tool);
    return {
      tool,
      toolkit: known?.toolkit.slug ?? /^([A-Z\d]+)_/.exec(tool)?.[1]?.toLowerCase() ?? null,
      isWrite: !known?.tool.tags.includes('readOnlyHint'),
      arguments: args,
      accountId: typeof account === 'string' ? scrubber.text(account).slice(0, ACCOUNT_LENGTH) : undefined,
      scrubber,
    };
  });
}
