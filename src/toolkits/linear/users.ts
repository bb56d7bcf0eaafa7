import { z } from 'zod';
import type { App } from '../../engine/toolkit/app.ts';
import type { Tool } from '../../engine/toolkit/tool.ts';
import { READS } from '../shared/tags.ts';
import { paging } from './fields.ts';
import { fetchViewer } from './graphql.ts';
import { listTool, objectTool, type Shape } from './tool-kinds.ts';

const user: Shape = {
  fields: 'id name displayName email active admin',
  schema: () => z.looseObject({ id: z.string(), name: z.string(), email: z.string(), active: z.boolean() }),
};

export const userTools: Tool[] = [
  objectTool({
    slug: 'LINEAR_GET_CURRENT_USER',
    description: 'Get the name, email address and id of the connected Linear account.',
    keywords: 'who am i whoami me my profile',
    tags: READS,
    input: () => z.strictObject({}),
    result: ['user', user],
    run: async (_args, app) => ({ user: await fetchViewer(app, user.fields) }),
  }),
  listTool({
    slug: 'LINEAR_LIST_LINEAR_USERS',
    description: 'List the people in the workspace, with their email addresses.',
    keywords: 'show members teammates colleagues who',
    input: () => z.strictObject(paging),
    result: ['users', user],
    list: async () => ({ field: 'users' }),
  }),
];

export async function identify(app: App): Promise<{ name: string }> {
  return { name: String((await fetchViewer(app, 'email')).email) };
}
