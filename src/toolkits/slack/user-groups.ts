import { z } from 'zod';
import type { Tool } from '../../engine/toolkit/tool.ts';
import { CREATES, READS, UPDATES } from '../shared/tags.ts';
import { view } from '../shared/views.ts';
import { flag, names, people, teamId, text } from './fields.ts';
import { methodTool } from './method-tool.ts';
import { fieldView } from './views.ts';

const usergroup = text.describe("The group's id, from SLACK_LIST_USER_GROUPS.");
const groupSchema = z.looseObject({ id: z.string(), name: z.string(), handle: z.string() });
const groupView = view(['id', 'name', 'handle', 'description', 'user_count', 'users', 'date_delete']);

const listGroups = methodTool({
  slug: 'SLACK_LIST_USER_GROUPS',
  description: 'List the user groups of the workspace, such as @oncall. Mention one as <!subteam^ID>.',
  keywords: 'show usergroups teams handles aliases',
  tags: READS,
  scopes: ['usergroups:read'],
  method: 'usergroups.list',
  input: () =>
    z.strictObject({ include_users: flag, include_count: flag, include_disabled: flag, ...teamId }),
  reply: () => ({ usergroups: z.array(groupSchema) }),
  forAgent: fieldView('usergroups', groupView),
});

const listGroupMembers = methodTool({
  slug: 'SLACK_LIST_USER_GROUP_MEMBERS',
  description: 'List the ids of the people in a user group.',
  keywords: 'who show usergroup team on call oncall',
  tags: READS,
  scopes: ['usergroups:read'],
  method: 'usergroups.users.list',
  input: () => z.strictObject({ usergroup, include_disabled: flag, ...teamId }),
  reply: () => ({ users: z.array(z.string()) }),
});

const createGroup = methodTool({
  slug: 'SLACK_CREATE_USER_GROUP',
  description:
    'Create an empty user group, so that a team can be mentioned by one handle. It needs a paid plan.',
  keywords: 'make new usergroup alias',
  tags: CREATES,
  scopes: ['usergroups:write'],
  method: 'usergroups.create',
  input: () =>
    z.strictObject({
      name: text,
      handle: text.optional().describe('What follows the @.'),
      description: z.string().optional(),
      channels: names.optional().describe('Channels that its members join.'),
      additional_channels: names.optional(),
      enable_section: flag,
      include_count: flag,
      ...teamId,
    }),
  reply: () => ({ usergroup: groupSchema }),
  forAgent: fieldView('usergroup', groupView),
});

const setGroupMembers = methodTool({
  slug: 'SLACK_UPDATE_USER_GROUP_MEMBERS',
  description: 'Replace the people in a user group. Anyone left out is removed, so list its members first.',
  keywords: 'set change add usergroup rotate on call oncall',
  tags: [...UPDATES, 'destructiveHint'],
  scopes: ['usergroups:write'],
  method: 'usergroups.users.update',
  input: () => z.strictObject({ usergroup, users: people, include_count: flag, ...teamId }),
  reply: () => ({ usergroup: groupSchema }),
  forAgent: fieldView('usergroup', groupView),
});

export const userGroupTools: Tool[] = [listGroups, listGroupMembers, createGroup, setGroupMembers];
