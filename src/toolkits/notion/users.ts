import { z } from 'zod';
import type { App } from '../../engine/toolkit/app.ts';
import { path } from '../../engine/toolkit/path.ts';
import { defineTool, type Tool } from '../../engine/toolkit/tool.ts';
import { READS } from '../shared/tags.ts';
import { nested, type View, view } from '../shared/views.ts';
import { send } from './api.ts';
import { anyId, paging } from './fields.ts';
import { listOf } from './shapes.ts';
import { listView } from './views.ts';

interface Bot {
  name: string | null;
  bot?: { workspace_name?: string | null; owner?: { user?: { name?: string | null } } };
}

const userSchema = z.looseObject({ id: z.string(), name: z.string().nullish(), type: z.string().optional() });

const userView: View = (user) =>
  view(['id', 'type', 'name', 'person'], {
    bot: nested(view(['workspace_name'], { owner: nested(view(['type'], { user: nested(userView) })) })),
  })(user);

export async function identify(app: App): Promise<{ name: string }> {
  const { name, bot } = await send<Bot>(app, { method: 'GET', path: '/v1/users/me' });
  const who = bot?.owner?.user?.name ?? name ?? 'Integration';
  return { name: bot?.workspace_name ? `${who} (${bot.workspace_name})` : who };
}

const getMe = defineTool({
  slug: 'NOTION_GET_ABOUT_ME',
  description: 'Get the integration that this account acts as, with its workspace and owner.',
  keywords: 'who am i whoami my connection bot identity',
  tags: READS,
  scopes: [],
  input: () => z.strictObject({}),
  output: () => userSchema,
  run: (_args, app) => send(app, { method: 'GET', path: '/v1/users/me' }),
  forAgent: userView,
});

const getUser = defineTool({
  slug: 'NOTION_GET_ABOUT_USER',
  description: "Get one person's name and email from their user id.",
  keywords: 'who is member author show details',
  tags: READS,
  scopes: [],
  input: () => z.strictObject({ user_id: anyId }),
  output: () => userSchema,
  run: ({ user_id }, app) => send(app, { method: 'GET', path: path`/v1/users/${user_id}` }),
  forAgent: userView,
});

const listUsers = defineTool({
  slug: 'NOTION_LIST_USERS',
  description: 'List the people and bots of the workspace. Guests are left out.',
  keywords: 'show everyone members team teammates who',
  tags: READS,
  scopes: [],
  input: () => z.strictObject(paging(30)),
  output: () => listOf(userSchema),
  run: (query, app) => send(app, { method: 'GET', path: '/v1/users', query }),
  forAgent: listView(userView),
});

export const userTools: Tool[] = [getMe, getUser, listUsers];
