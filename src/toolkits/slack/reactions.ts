import { z } from 'zod';
import type { Tool } from '../../engine/toolkit/tool.ts';
import { CREATES, DELETES, READS } from '../shared/tags.ts';
import { view } from '../shared/views.ts';
import { flag, inMessage, text, unused } from './fields.ts';
import { methodTool } from './method-tool.ts';
import { messageSchema } from './shapes.ts';
import { fieldView, messageView } from './views.ts';

const name = z
  .string()
  .transform((value) => value.trim().replace(/^:|:$/g, ''))
  .refine(
    (value) => /^[^\s\p{Extended_Pictographic}]+$/u.test(value),
    'must be the name of an emoji, such as "thumbsup".',
  )
  .describe('The name of the emoji, such as thumbsup, eyes or white_check_mark.');

const item = z
  .strictObject({ ...inMessage, file: text.describe('A file id, instead of a message.'), file_comment: text })
  .partial()
  .refine(
    ({ channel, timestamp, file, file_comment }) => (channel && timestamp) || file || file_comment,
    'names no message. Give channel and timestamp.',
  );

const addReaction = methodTool({
  slug: 'SLACK_ADD_REACTION_TO_AN_ITEM',
  description: 'React to a message with an emoji.',
  keywords: 'thumbs up like heart check mark acknowledge emote put',
  tags: [...CREATES, 'idempotentHint'],
  scopes: ['reactions:write'],
  method: 'reactions.add',
  input: () => z.strictObject({ ...inMessage, name }),
});

const removeReaction = methodTool({
  slug: 'SLACK_REMOVE_REACTION_FROM_ITEM',
  description: "Take this account's emoji reaction off a message.",
  keywords: 'unreact undo unlike delete thumbs up',
  tags: DELETES,
  scopes: ['reactions:write'],
  method: 'reactions.remove',
  input: () => item.safeExtend({ name }),
});

const fetchReactions = methodTool({
  slug: 'SLACK_FETCH_ITEM_REACTIONS',
  description: 'Get the emoji reactions on a message, and who reacted with each.',
  keywords: 'list show count votes poll likes thumbs up',
  tags: READS,
  scopes: ['reactions:read'],
  method: 'reactions.get',
  input: () => item.safeExtend({ full: flag.describe('List everyone who reacted.'), team_id: unused }),
  reply: () => ({ message: messageSchema.optional() }),
  forAgent: (data) => ('message' in data ? fieldView('message', messageView)(data) : data),
});

const listEmoji = methodTool({
  slug: 'SLACK_LIST_CUSTOM_EMOJIS',
  description: "List the workspace's custom emoji.",
  keywords: 'show available emoticons icons',
  tags: READS,
  scopes: ['emoji:read'],
  method: 'emoji.list',
  input: () => z.strictObject({ include_categories: flag }),
  reply: () => ({ emoji: z.record(z.string(), z.string()).describe('Image URLs by name.') }),
  forAgent: view(['categories'], { emoji: (urls) => Object.keys(urls ?? {}) }),
});

export const reactionTools: Tool[] = [addReaction, removeReaction, fetchReactions, listEmoji];
