import { z } from 'zod';
import type { App } from '../../engine/toolkit/app.ts';
import { defineTool, type Tool, type ToolData } from '../../engine/toolkit/tool.ts';
import { view } from '../shared/views.ts';
import { objectFrom, unexpectedReply } from './replies.ts';

const getOwnUser = defineTool({
  slug: 'GITHUB_GET_THE_AUTHENTICATED_USER',
  description: 'Get the login and profile of the connected GitHub account.',
  keywords: 'who am i whoami me my username current',
  tags: ['readOnlyHint', 'idempotentHint', 'openWorldHint'],
  // Any token gets the public profile.
  scopes: [],
  input: () => z.strictObject({}),
  output: () =>
    z.looseObject({
      login: z.string(),
      id: z.int(),
      name: z.string().nullable(),
      email: z.string().nullable(),
      html_url: z.string(),
    }),
  run: (_args, app) => fetchOwnUser(app),
  forAgent: view([
    'login',
    'id',
    'name',
    'email',
    'html_url',
    'company',
    'location',
    'bio',
    'public_repos',
    'followers',
    'created_at',
  ]),
});

export const userTools: Tool[] = [getOwnUser];

export async function identify(app: App): Promise<{ name: string }> {
  const { login } = await fetchOwnUser(app);
  if (typeof login !== 'string') throw unexpectedReply();
  return { name: login };
}

async function fetchOwnUser(app: App): Promise<ToolData> {
  return objectFrom(await app({ method: 'GET', path: '/user' }));
}
