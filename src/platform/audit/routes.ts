import { notFound } from '../../base/errors.ts';
import { listOf, mapList, pageQuery } from '../../base/paging.ts';
import type { Parts } from '../../base/parts.ts';
import { ADMINS, route } from '../../tenancy/route.ts';
import { egressEntrySchema, presentEgress } from './wire.ts';

/** The owner of the entries of a toolkit's packaged server. A built-in toolkit has a log in each workspace. */
export function logOfToolkit(workspaceId: string, slug: string): string {
  return `${workspaceId}/${slug}`;
}

export function auditRoutes({ audit, catalogs }: Parts<'audit' | 'catalogs'>) {
  return [
    route({
      method: 'GET',
      path: '/v1/toolkits/{slug}/requests',
      name: 'listToolkitRequests',
      summary: "Read the audit log of the requests of a toolkit's packaged server, newest first",
      keys: ADMINS,
      query: pageQuery,
      reply: listOf(egressEntrySchema),
      async handle({ caller: { workspaceId }, params, query }) {
        const toolkit = (await catalogs.current(workspaceId)).findToolkit(params.slug);
        if (toolkit?.server?.transport !== 'stdio') throw notFound('packaged server', params.slug);
        return mapList(
          await audit.list(logOfToolkit(workspaceId, toolkit.slug), query, 'desc'),
          presentEgress,
        );
      },
    }),
  ];
}
