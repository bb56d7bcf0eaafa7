import { z } from 'zod';
import type { Parts } from '../../base/parts.ts';
import { type TriggerType, triggerType, triggerTypesOf } from '../triggers/types.ts';
import { TOOL_VERSION } from './catalog-wire.ts';
import { paged, pageOf, pageParams } from './pages.ts';
import { adminRoute, jsonObject, listParam } from './wire.ts';

const typeSchema = z
  .object({
    slug: z.string(),
    name: z.string(),
    description: z.string(),
    instructions: z.string(),
    type: z.enum(['poll', 'webhook']).describe('"webhook": it takes webhooks, and polls too'),
    toolkit: z.object({ slug: z.string(), name: z.string(), logo: z.string() }),
    config: jsonObject,
    payload: jsonObject,
    scopes: z.array(z.string()),
    version: z.string(),
  })
  .meta({ id: 'TriggerType' });

export type TriggerTypeInfo = z.infer<typeof typeSchema>;

export function typeRoutes({ catalogs }: Parts<'catalogs'>) {
  return [
    adminRoute({
      method: 'GET',
      path: '/triggers_types',
      name: 'listTriggerTypes',
      summary: 'List what can be watched in apps',
      query: pageParams.extend({ toolkit_slugs: listParam }),
      reply: pageOf(typeSchema),
      async handle({ caller, query }) {
        const catalog = await catalogs.of(caller.workspaceId);
        const named = query.toolkit_slugs?.map((slug) => catalog.toolkit(slug, 'toolkit_slugs'));
        return paged(triggerTypesOf([...new Set(named ?? catalog.toolkits)]), query, {
          defaultSize: 1000,
          placeOf: ({ toolkit }) => (named ? [named.indexOf(toolkit)] : catalogs.placeOf(toolkit)),
          nameOf: ({ trigger }) => trigger.slug,
          present,
        });
      },
    }),
    adminRoute({
      method: 'GET',
      path: '/triggers_types/list/enum',
      name: 'listTriggerSlugs',
      summary: 'List the slugs of all trigger types',
      reply: z.array(z.string()),
      handle: async ({ caller }) =>
        triggerTypesOf((await catalogs.of(caller.workspaceId)).toolkits).map(({ trigger }) => trigger.slug),
    }),
    adminRoute({
      method: 'GET',
      path: '/triggers_types/{slug}',
      name: 'getTriggerType',
      summary: 'Show a trigger type, with the schemas of its config and its payload',
      reply: typeSchema,
      handle: async ({ caller, params }) =>
        present(triggerType(await catalogs.of(caller.workspaceId), params.slug)),
    }),
  ];
}

function present({ toolkit, trigger }: TriggerType): TriggerTypeInfo {
  const { slug, description, scopes, takesWebhooks } = trigger;
  const words = slug.slice(toolkit.slug.length + 1).replace(/_TRIGGER$/, '');
  const sooner =
    ' To hear sooner, give the account a webhook URL with: tollgate triggers inbound set ACCOUNT';
  return {
    slug,
    name: words.charAt(0) + words.slice(1).toLowerCase().replaceAll('_', ' '),
    description,
    instructions: `Tollgate polls ${toolkit.name}, which needs no set-up.${takesWebhooks ? sooner : ''}`,
    type: takesWebhooks ? 'webhook' : 'poll',
    toolkit: { slug: toolkit.slug, name: toolkit.name, logo: '' },
    config: trigger.configSchema(),
    payload: trigger.payloadSchema(),
    scopes,
    version: TOOL_VERSION,
  };
}
