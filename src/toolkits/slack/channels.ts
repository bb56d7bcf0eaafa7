import { z } from 'zod';
import { defineTool, type Tool } from '../../engine/toolkit/tool.ts';
import { CREATES, DELETES, UPDATES } from '../shared/tags.ts';
import { call } from './api.ts';
import { forgetChannels } from './directory.ts';
import { channel, flag, teamId } from './fields.ts';
import { methodTool, replySchema } from './method-tool.ts';
import { withIds } from './names.ts';
import { channelSchema } from './shapes.ts';
import { channelView, fieldView } from './views.ts';

const name = z
  .string()
  .transform((value) => value.trim().replace(/^#/, ''))
  .pipe(z.string().min(1).max(80))
  .describe('Lower case, with digits, hyphens and underscores but no spaces.');

const line = z.string().max(250);
const changedView = fieldView('channel', channelView);

const createChannel = methodTool({
  slug: 'SLACK_CREATE_CHANNEL',
  description: 'Create a public or private channel.',
  keywords: 'make new start open set spin up room project incident',
  tags: CREATES,
  scopes: ['channels:write'],
  method: 'conversations.create',
  input: () => z.strictObject({ name, is_private: flag, ...teamId }),
  reply: () => ({ channel: channelSchema }),
  forAgent: changedView,
});

const renameChannel = defineTool({
  slug: 'SLACK_RENAME_CONVERSATION',
  description: 'Rename a channel.',
  keywords: 'change name call retitle',
  tags: UPDATES,
  scopes: ['channels:write'],
  input: () => z.strictObject({ channel, name }),
  output: () => replySchema({ channel: channelSchema }),
  async run(args, app) {
    return call(app, 'conversations.rename', await withIds(app, args)).finally(() => forgetChannels(app));
  },
  forAgent: changedView,
});

const setTopic = methodTool({
  slug: 'SLACK_SET_THE_TOPIC_OF_A_CONVERSATION',
  description: "Set a channel's topic, the line that is shown in its header.",
  keywords: 'change update edit subject headline',
  tags: UPDATES,
  scopes: ['channels:write'],
  method: 'conversations.setTopic',
  input: () => z.strictObject({ channel, topic: line }),
  forAgent: ({ ok }) => ({ ok }),
});

const setPurpose = methodTool({
  slug: 'SLACK_SET_CONVERSATION_PURPOSE',
  description: "Set a channel's description, which says what the channel is for.",
  keywords: 'change update edit about',
  tags: UPDATES,
  scopes: ['channels:write'],
  method: 'conversations.setPurpose',
  input: () => z.strictObject({ channel, purpose: line }),
  forAgent: ({ ok }) => ({ ok }),
});

const archiveChannel = methodTool({
  slug: 'SLACK_ARCHIVE_CONVERSATION',
  description: 'Archive a channel. Its history stays, and nobody can post in it until it is unarchived.',
  keywords: 'close retire shut down delete old inactive finished',
  tags: DELETES,
  scopes: ['channels:write'],
  method: 'conversations.archive',
  input: () => z.strictObject({ channel }),
});

const unarchiveChannel = methodTool({
  slug: 'SLACK_UNARCHIVE_CHANNEL',
  description: 'Restore an archived channel.',
  keywords: 'reopen bring back reactivate revive',
  tags: UPDATES,
  scopes: ['channels:write'],
  method: 'conversations.unarchive',
  input: () => z.strictObject({ channel }),
});

export const channelTools: Tool[] = [
  createChannel,
  renameChannel,
  setTopic,
  setPurpose,
  archiveChannel,
  unarchiveChannel,
];
