import { z } from 'zod';
import { TollgateError } from '../../base/errors.ts';
import type { Parts } from '../../base/parts.ts';
import { type Caller, memberIdOf } from '../../tenancy/keys.ts';
import { personalUser } from '../../tenancy/people/personal-access.ts';
import type { Catalog, CatalogEntry } from '../catalog/catalog.ts';
import type { Toolkit } from '../toolkit/toolkit.ts';
import { userId } from './wire.ts';

export const userParams = z.object({
  user_id: userId
    .optional()
    .describe(
      "Whose tools of vendors' MCP servers to show. By default, those of the workspace's accounts and the caller's personal ones",
    ),
});

export async function catalogFor(
  { catalogs }: Parts<'catalogs'>,
  caller: Caller,
  { user_id }: z.output<typeof userParams> = {},
): Promise<Catalog> {
  const { workspaceId, keyId, personId, standing } = caller;
  if (!user_id && personId && standing !== 'barred') return catalogs.toBrowse(personalUser(caller));
  const userId = user_id ?? workspaceId;
  if (userId !== workspaceId && userId !== personId) refuseMember(caller, 'user_id');
  return catalogs.ofUser({ workspaceId, userId, keyId });
}

/** For a parameter that would tell a member of other users or of an admin's settings. */
export function refuseMember(caller: Caller, param: string): void {
  if (!memberIdOf(caller)) return;
  throw new TollgateError('permission_denied', `Only an admin may give that ${param}. Leave it out.`, {
    param,
  });
}

/** A member is not shown where an import came from, or where it sends its requests. */
export function asSeenBy(caller: Caller, toolkit: Toolkit): Toolkit {
  if (toolkit.kind !== 'imported' || !memberIdOf(caller)) return toolkit;
  return {
    ...toolkit,
    description: `The tools of ${toolkit.name}, which this workspace imported.`,
    source: { name: 'An import', date: toolkit.source.date },
    baseUrl: '',
  };
}

/**
 * The SDK looks a tool up before it runs it, and does not say for which user. So a tool that a vendor's server has
 * listed only to other users is shown with its slug and nothing else.
 */
export async function undescribedTool(
  { db }: Parts<'db'>,
  workspace_id: string,
  catalog: Catalog,
  typed: string,
): Promise<CatalogEntry | undefined> {
  const slug = typed.toUpperCase();
  const toolkit = catalog.toolkitsPrefixing(slug).findLast(({ kind }) => kind === 'vendor_mcp');
  if (!toolkit || !/^\w+$/.test(slug)) return undefined;
  const list = await db
    .selectFrom('tool_lists')
    .select('id')
    .where((row) => row.and({ workspace_id, slug: toolkit.slug }))
    .where('tools', 'like', `%{"slug":"${slug}",%`)
    .limit(1)
    .executeTakeFirst();
  if (!list) return undefined;
  const description = `A tool that ${toolkit.name} has listed to a user's account. Only that user's sessions get its description.`;
  const anyObject = (): { type: 'object' } => ({ type: 'object' });
  const prepare = (): never => {
    throw new Error(`${slug} was only to be shown`);
  };
  const tags = ['createHint', 'updateHint', 'destructiveHint', 'openWorldHint'] as const;
  return {
    toolkit,
    tool: {
      slug,
      description,
      tags: [...tags],
      scopes: [],
      inputSchema: anyObject,
      outputSchema: anyObject,
      prepare,
    },
  };
}
