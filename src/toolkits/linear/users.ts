import { z } from 'zod';
import type { App } from '../../engine/toolkit/app.ts';
import type { Tool } from '../../engine/toolkit/tool.ts';
import { paging } from './fields.ts';
import { defineTool, fetchViewer } from './graphql.ts';
import { one, page, type Shape } from './results.ts';

const user: Shape = {
  fields: 'id name displayName email active admin',
  schema: () => z.looseObject({ id: z.string(), name: z.string(), email: z.string(), active: z.boolean() }),
};

export const userTools: Tool[] = [
  defineTool({
    slug: 'LINEAR_GET_CURRENT_USER',
    description: 'Get the name, email address and id of the connected Linear account.',
    keywords: 'who am i whoami me my profile',
    examples: 'who am I; which account is connected; get my user id',
    graphql: `query { viewer { ${user.fields} } }`,
    readData: ({ viewer }) => ({ user: viewer }),
    ...one('user', user),
  }),
  defineTool({
    slug: 'LINEAR_LIST_LINEAR_USERS',
    description: 'List the people in the workspace, with their email addresses.',
    keywords: 'show members teammates colleagues who',
    examples: "who is in our workspace; list members; find someone's user id; who can I assign tickets to",
    input: () => paging,
    ...page('users', user),
  }),
];

export async function identify(app: App): Promise<{ name: string }> {
  return { name: String((await fetchViewer(app, 'email')).email) };
}
