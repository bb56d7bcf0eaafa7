import { z } from 'zod';
import { defineTool } from '../../engine/toolkit/tool.ts';
import { text } from './fields.ts';
import { send } from './graphql.ts';

export const runOperation = defineTool({
  slug: 'LINEAR_RUN_QUERY_OR_MUTATION',
  description: "Run any query or mutation of Linear's GraphQL API. Use it only for what no other tool does.",
  keywords: 'raw custom',
  tags: ['createHint', 'updateHint', 'destructiveHint', 'openWorldHint'],
  scopes: ['read', 'write'],
  input: () =>
    z.strictObject({
      query_or_mutation: text.describe(
        'Such as "query($id: String!) { document(id: $id) { title content } }".',
      ),
      variables: z.record(z.string(), z.unknown()).optional(),
    }),
  output: () => z.looseObject({ data: z.record(z.string(), z.unknown()) }),
  run: async ({ query_or_mutation, variables }, app) => ({
    data: await send(app, query_or_mutation, variables),
  }),
});
