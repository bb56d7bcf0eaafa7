import { z } from 'zod';
import { defineTool } from './define-tool.ts';
import { text } from './fields.ts';
import { dataIn } from './graphql.ts';

export const runOperation = defineTool({
  slug: 'LINEAR_RUN_QUERY_OR_MUTATION',
  description: "Run any query or mutation of Linear's GraphQL API. Use it only for what no other tool does.",
  keywords: 'raw custom',
  examples: 'run a graphql query',
  effect: 'any',
  request: 'POST /graphql',
  input: () => ({
    query_or_mutation: text.describe(
      'Such as "query($id: String!) { document(id: $id) { title content } }".',
    ),
    variables: z.record(z.string(), z.unknown()).optional(),
  }),
  body: ({ query_or_mutation, variables = {} }) => ({ query: query_or_mutation, variables }),
  output: () => z.looseObject({ data: z.record(z.string(), z.unknown()) }),
  readReply: (reply) => ({ data: dataIn(reply) }),
});
