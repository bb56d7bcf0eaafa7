import { z } from 'zod';
import { lazily } from '../../engine/toolkit/schema.ts';
import type { Tool } from '../../engine/toolkit/tool.ts';
import {
  choice,
  group,
  groups,
  id,
  integer,
  optional,
  pageSize,
  table,
  text,
  texts,
} from '../builder/fields.ts';
import { defineTool } from '../builder/tool.ts';

type ObjectType = 'contacts' | 'companies' | 'deals' | 'tickets';
type Facts = Pick<Tool, 'slug' | 'description'> & { keywords: string };

const OPERATORS = [
  'EQ',
  'NEQ',
  'LT',
  'LTE',
  'GT',
  'GTE',
  'BETWEEN',
  'IN',
  'NOT_IN',
  'HAS_PROPERTY',
  'NOT_HAS_PROPERTY',
  'CONTAINS_TOKEN',
  'NOT_CONTAINS_TOKEN',
];

export const RECORD = { id: String, properties: Object, url: String };
export const PAGING = { paging: { next: { after: String } } };

export const after = lazily(() => text("The last result's paging.next.after."));
export const properties = lazily(() => table('Values by the internal name of each property.'));

export const associations = lazily(() =>
  groups('Records to link it to.', {
    to: group('The other record.', { id: id('Its id.') }),
    types: groups('The kind of link.', {
      associationCategory: choice(['HUBSPOT_DEFINED', 'USER_DEFINED'], 'Who defined it.').default(
        'HUBSPOT_DEFINED',
      ),
      associationTypeId: integer(
        'Contact to company 279; deal to contact 3, to company 341; note to contact 202, to company 190, to deal 214.',
      ),
    }),
  }),
);

const filter = lazily(() => ({
  propertyName: text('An internal name, such as email, dealstage or hs_object_id.'),
  operator: choice(OPERATORS, 'How to compare.'),
  ...optional({
    value: z.union([z.string(), z.number(), z.boolean()]).transform(String).describe('What to compare with.'),
    highValue: id('The upper end, for BETWEEN.'),
    values: texts('For IN and NOT_IN.'),
  }),
}));

export function searchTool(type: ObjectType, facts: Facts): Tool {
  return defineTool({
    ...facts,
    scopes: [`crm.objects.${type}.read`],
    request: `POST /crm/objects/2026-09/${type}/search`,
    effect: 'read',
    input: () =>
      optional({
        query: text('Words to find in the main text properties.'),
        filterGroups: groups('A record must match one of the groups.', {
          filters: groups('It must match all of these.', filter()),
        }),
        sorts: groups('The order.', {
          propertyName: text('An internal name.'),
          direction: choice(['ASCENDING', 'DESCENDING'], 'Which way.'),
        }).max(1),
        properties: texts('The properties to return, instead of the usual few.'),
        limit: pageSize(200),
        after: after(),
      }),
    output: { total: Number, results: [RECORD], ...PAGING },
  });
}

/** `common` are the properties that may also be given as arguments of their own. */
export function createTool(type: ObjectType, facts: Facts, common: () => z.ZodRawShape): Tool {
  return defineTool({
    ...facts,
    scopes: [`crm.objects.${type}.write`],
    request: `POST /crm/objects/2026-09/${type}`,
    input: () => optional({ ...common(), properties: properties(), associations: associations() }),
    body: ({ properties, associations = [], ...named }) => ({
      properties: { ...properties, ...named },
      associations,
    }),
    output: RECORD,
  });
}
