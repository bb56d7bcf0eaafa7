import { z } from 'zod';
import type { App } from '../../engine/toolkit/app.ts';
import { pathSegment } from '../../engine/toolkit/path.ts';
import type { Tool } from '../../engine/toolkit/tool.ts';
import { READS } from '../shared/tags.ts';
import { view } from '../shared/views.ts';
import { endpoint } from './endpoint.ts';
import { parsed } from './replies.ts';
import { one, type Resource } from './results.ts';

const profile = ['name', 'email', 'company', 'location', 'bio', 'public_repos', 'followers', 'created_at'];

export const user: Resource = {
  schema: () =>
    z.looseObject({
      login: z.string(),
      id: z.int(),
      html_url: z.string(),
      name: z.string().nullish(),
      email: z.string().nullish(),
    }),
  brief: view(['login', 'type', 'role_name']),
  full: view(['login', 'id', 'type', 'html_url', ...profile]),
};

export const userTools: Tool[] = [
  endpoint({
    slug: 'GITHUB_GET_THE_AUTHENTICATED_USER',
    description: 'Get the login and profile of the connected GitHub account.',
    keywords: 'who am i whoami me my username current',
    tags: READS,
    scopes: [],
    route: 'GET /user',
    input: () => z.strictObject({}),
    result: one(user),
  }),
  endpoint({
    slug: 'GITHUB_GET_A_USER',
    description: "Get someone's public GitHub profile by their login.",
    keywords: 'who is look up person developer account bio followers',
    tags: READS,
    scopes: [],
    route: 'GET /users/{username}',
    input: () => z.strictObject({ username: pathSegment }),
    result: one(user),
  }),
];

export async function identify(app: App): Promise<{ name: string }> {
  const reply = await app({ method: 'GET', path: '/user' });
  return { name: parsed(z.object({ login: z.string() }), reply).login };
}
