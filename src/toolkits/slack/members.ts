import { z } from 'zod';
import type { Tool } from '../../engine/toolkit/tool.ts';
import { CREATES, DELETES, READS, UPDATES } from '../shared/tags.ts';
import { nested, view } from '../shared/views.ts';
import { channel, flag, paging, people, person } from './fields.ts';
import { methodTool } from './method-tool.ts';
import { channelSchema, pageOf } from './shapes.ts';
import { channelView, pageView } from './views.ts';

const inChannel = (): z.ZodRawShape => ({ channel: channelSchema });
const enteredView = view(['errors', 'warning'], { channel: nested(channelView) });

const listMembers = methodTool({
  slug: 'SLACK_RETRIEVE_CONVERSATION_MEMBERS_LIST',
  description: 'List the ids of the people who are in a channel.',
  keywords: 'who show get participants users belongs roster',
  tags: READS,
  scopes: ['channels:read'],
  method: 'conversations.members',
  input: () => z.strictObject({ channel, ...paging }),
  reply: () => pageOf('members', z.string()),
  forAgent: pageView('members', (member) => member),
});

const invite = methodTool({
  slug: 'SLACK_INVITE_USERS_TO_A_SLACK_CHANNEL',
  description: 'Add people of the workspace to a channel.',
  keywords: 'bring put include member teammate colleague someone onboard',
  tags: UPDATES,
  scopes: ['channels:write'],
  method: 'conversations.invite',
  input: () =>
    z.strictObject({
      channel,
      users: people,
      force: flag.describe('Add the others even if some ids are not valid.'),
    }),
  reply: inChannel,
  forAgent: enteredView,
});

const remove = methodTool({
  slug: 'SLACK_REMOVE_USER_FROM_CONVERSATION',
  description: 'Remove a person from a channel.',
  keywords: 'kick take out boot member someone',
  tags: DELETES,
  scopes: ['channels:write'],
  method: 'conversations.kick',
  input: () => z.strictObject({ channel, user: person }),
});

const join = methodTool({
  slug: 'SLACK_JOIN_AN_EXISTING_CONVERSATION',
  description: 'Join a public channel as this account.',
  keywords: 'enter subscribe follow add me myself',
  tags: UPDATES,
  scopes: ['channels:write'],
  method: 'conversations.join',
  input: () => z.strictObject({ channel }),
  reply: inChannel,
  forAgent: enteredView,
});

const leave = methodTool({
  slug: 'SLACK_LEAVE_CONVERSATION',
  description: 'Leave a channel. Coming back to a private one takes an invitation.',
  keywords: 'exit quit unsubscribe get out remove me myself',
  tags: DELETES,
  scopes: ['channels:write'],
  method: 'conversations.leave',
  input: () => z.strictObject({ channel }),
});

const openDm = methodTool({
  slug: 'SLACK_OPEN_DM',
  description:
    'Open a direct conversation with one person, or a group one with up to eight, and get its id. It posts nothing.',
  keywords: 'start begin private group chat huddle',
  tags: [...CREATES, 'idempotentHint'],
  scopes: ['im:write', 'mpim:write'],
  method: 'conversations.open',
  input: () =>
    z
      .strictObject({
        users: people.optional(),
        channel: channel.optional().describe('Instead of users: the id of one to resume.'),
        prevent_creation: flag,
        return_im: flag,
      })
      .refine(({ users, channel }) => !users !== !channel, 'must have either users or channel.'),
  reply: inChannel,
  forAgent: enteredView,
});

const closeDm = methodTool({
  slug: 'SLACK_CLOSE_DM',
  description: 'Hide a direct conversation from the sidebar. Its history stays.',
  keywords: 'dismiss private chat',
  tags: UPDATES,
  scopes: ['im:write', 'mpim:write'],
  method: 'conversations.close',
  input: () => z.strictObject({ channel }),
});

export const memberTools: Tool[] = [listMembers, invite, remove, join, leave, openDm, closeDm];
