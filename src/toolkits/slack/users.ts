import { z } from 'zod';
import type { App } from '../../engine/toolkit/app.ts';
import { defineTool, type Tool } from '../../engine/toolkit/tool.ts';
import { READS } from '../shared/tags.ts';
import { nested, view } from '../shared/views.ts';
import { call, callForAll } from './api.ts';
import { folded, namesOf, type User } from './directory.ts';
import { flag, paging, person, teamId, text } from './fields.ts';
import { bestMatches } from './matching.ts';
import { methodTool, replySchema } from './method-tool.ts';
import { pageOf, profileSchema, userSchema } from './shapes.ts';
import { fieldView, pageView, profileView, userView } from './views.ts';

export async function identify(app: App): Promise<{ name: string }> {
  const { user, team } = await call(app, 'auth.test');
  return { name: `${user} (${team})` };
}

const testAuth = methodTool({
  slug: 'SLACK_TEST_AUTH',
  description: 'Check the connection, and get the user and the workspace that this account acts as.',
  keywords: 'who am i whoami me my own id identity logged signed in verify token',
  tags: READS,
  scopes: [],
  method: 'auth.test',
  input: () => z.strictObject({}),
  reply: () => ({ user: z.string(), user_id: z.string(), team: z.string(), team_id: z.string() }),
});

const getTeam = methodTool({
  slug: 'SLACK_FETCH_TEAM_INFO',
  description: "Get the workspace's name, id and domain.",
  keywords: 'show details organization company url',
  tags: READS,
  scopes: ['team:read'],
  method: 'team.info',
  input: () =>
    z.strictObject({
      team: text.optional().describe('The id of another workspace.'),
      domain: text.optional(),
    }),
  reply: () => ({ team: z.looseObject({ id: z.string(), name: z.string(), domain: z.string() }) }),
  forAgent: fieldView('team', view(['id', 'name', 'url', 'domain', 'email_domain', 'enterprise_name'])),
});

const listUsers = methodTool({
  slug: 'SLACK_LIST_ALL_USERS',
  description: 'List the people of the workspace, with bots and deactivated accounts.',
  keywords: 'show get everyone members employees staff team directory roster',
  tags: READS,
  scopes: ['users:read'],
  method: 'users.list',
  input: () => z.strictObject({ include_locale: flag, ...paging, ...teamId }),
  reply: () => pageOf('members', userSchema),
  forAgent: pageView('members', userView),
});

const findUsers = defineTool({
  slug: 'SLACK_FIND_USERS',
  description: 'Find people by part of their name, email or job title, and get their ids.',
  keywords: 'search look up who is person colleague coworker teammate member someone named called',
  tags: READS,
  scopes: ['users:read', 'users:read.email'],
  input: () =>
    z
      .strictObject({
        search_query: text.optional(),
        email: text.optional().describe('A whole address, instead of search_query.'),
        exact_match: flag.describe('Match only a whole name or address.'),
        include_bots: flag,
        include_deleted: flag,
        include_restricted: z.boolean().default(true).describe('Include guests.'),
        include_locale: flag,
        limit: z.int().min(1).max(1000).default(50),
        ...teamId,
      })
      .refine(({ search_query, email }) => search_query ?? email, 'must have search_query or email.'),
  output: () => replySchema({ total: z.int(), members: z.array(userSchema) }),
  async run({ search_query, email, include_locale, team_id, ...options }, app) {
    const all = await callForAll<User>(app, 'users.list', { include_locale, team_id }, 'members');
    const isWanted = ({ is_bot, deleted, is_restricted }: User): boolean | undefined =>
      (options.include_bots || !is_bot) &&
      (options.include_deleted || !deleted) &&
      (options.include_restricted || !is_restricted);
    const found = bestMatches(
      all.filter(isWanted),
      folded(email ?? search_query ?? '').replace(/^@/, ''),
      options.exact_match || email !== undefined,
      (user) => ({ names: [user.id, user.profile?.email, ...namesOf(user)], details: [user.profile?.title] }),
    );
    return { ok: true, total: found.length, members: found.slice(0, options.limit) };
  },
  forAgent: view(['total'], { members: nested(userView) }),
});

const findByEmail = methodTool({
  slug: 'SLACK_FIND_USER_BY_EMAIL_ADDRESS',
  description: 'Get the person who has a given email address.',
  keywords: 'look up lookup account member id whose',
  tags: READS,
  scopes: ['users:read', 'users:read.email'],
  method: 'users.lookupByEmail',
  input: () => z.strictObject({ email: z.string().trim().min(1) }),
  reply: () => ({ user: userSchema }),
  forAgent: fieldView('user', userView),
});

const getUser = methodTool({
  slug: 'SLACK_RETRIEVE_DETAILED_USER_INFORMATION',
  description: "Get one person's name, email, time zone and role. Use it to learn who a user id is.",
  keywords: 'show info details member timezone admin author',
  tags: READS,
  scopes: ['users:read'],
  method: 'users.info',
  input: () => z.strictObject({ user: person, include_locale: flag }),
  reply: () => ({ user: userSchema }),
  forAgent: fieldView('user', userView),
});

const getProfile = methodTool({
  slug: 'SLACK_RETRIEVE_USER_PROFILE_INFORMATION',
  description:
    "Get a person's profile: job title, phone, current status and custom fields. Without user, this account's.",
  keywords: 'show read contact number bio',
  tags: READS,
  scopes: ['users.profile:read'],
  method: 'users.profile.get',
  input: () =>
    z.strictObject({ user: person.optional(), include_labels: flag.describe('Name the custom fields.') }),
  reply: () => ({ profile: profileSchema }),
  forAgent: fieldView('profile', profileView),
});

export const userTools: Tool[] = [testAuth, getTeam, listUsers, findUsers, findByEmail, getUser, getProfile];
