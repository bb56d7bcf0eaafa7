import { z } from 'zod';
import { TollgateError } from '../../base/errors.ts';
import { path } from '../../engine/toolkit/path.ts';
import { defineTool, type Tool } from '../../engine/toolkit/tool.ts';
import { view } from '../shared/views.ts';
import { labelIdsOf, labelList } from './labels.ts';
import { EVERYTHING, type Mailbox, MODIFY, mailboxOf, messageId, threadId, userId } from './mailbox.ts';
import { messageReceipt } from './sending.ts';

const toAdd = labelList.describe('Ids or names. STARRED stars, and UNREAD marks as unread.');
const toRemove = labelList.describe('Ids or names. UNREAD marks as read, and INBOX archives.');
const messageIds = z.array(z.string().min(1)).min(1).max(1000);
const inMessage = { message_id: messageId, user_id: userId };
const inThread = { thread_id: threadId, user_id: userId };

const threadReceipt = { output: () => z.looseObject({ id: z.string() }), forAgent: view(['id']) };
const done = (): z.ZodObject => z.object({ success: z.boolean() });

type LabelChanges = { addLabelIds: string[]; removeLabelIds: string[] };

async function labelChanges(
  mailbox: Mailbox,
  add: string[] = [],
  remove: string[] = [],
): Promise<LabelChanges> {
  if (add.length + remove.length === 0) {
    throw new TollgateError(
      'invalid_arguments',
      'There is nothing to change. Give a label to add or to remove.',
    );
  }
  const ids = await labelIdsOf(mailbox, [...add, ...remove]);
  return { addLabelIds: ids.slice(0, add.length), removeLabelIds: ids.slice(add.length) };
}

/** Gmail deletes mail with these labels after 30 days, so only a tool that is tagged destructive may add them. */
const DISCARDING = ['TRASH', 'SPAM'];

async function harmlessChanges(...given: Parameters<typeof labelChanges>): Promise<LabelChanges> {
  const changes = await labelChanges(...given);
  const label = changes.addLabelIds.find((id) => DISCARDING.includes(id));
  if (!label) return changes;
  throw new TollgateError(
    'invalid_arguments',
    `This tool does not add ${label}, since Gmail deletes such mail after 30 days. Use GMAIL_MOVE_TO_TRASH, or GMAIL_BATCH_MODIFY_MESSAGES for spam.`,
    { param: 'add_label_ids' },
  );
}

const labelMessage = defineTool({
  slug: 'GMAIL_ADD_LABEL_TO_EMAIL',
  description:
    'Add or remove labels on one email. This is also how to archive it, star it, or mark it as read or unread.',
  keywords: 'tag apply move to folder file flag important unstar seen message',
  tags: ['updateHint', 'idempotentHint', 'openWorldHint'],
  scopes: [MODIFY],
  input: () => z.strictObject({ ...inMessage, add_label_ids: toAdd, remove_label_ids: toRemove }),
  async run({ user_id, message_id, add_label_ids, remove_label_ids }, app) {
    const mailbox = mailboxOf(app, user_id);
    const body = await harmlessChanges(mailbox, add_label_ids, remove_label_ids);
    return mailbox('POST', path`/messages/${message_id}/modify`, { body });
  },
  ...messageReceipt,
});

const labelThread = defineTool({
  slug: 'GMAIL_MODIFY_THREAD_LABELS',
  description: 'Add or remove labels on a whole email conversation, as to archive it or mark it as read.',
  keywords: 'tag apply move to folder star chain',
  tags: ['updateHint', 'idempotentHint', 'openWorldHint'],
  scopes: [MODIFY],
  input: () => z.strictObject({ ...inThread, add_label_ids: toAdd, remove_label_ids: toRemove }),
  async run({ user_id, thread_id, add_label_ids, remove_label_ids }, app) {
    const mailbox = mailboxOf(app, user_id);
    const body = await harmlessChanges(mailbox, add_label_ids, remove_label_ids);
    return mailbox('POST', path`/threads/${thread_id}/modify`, { body });
  },
  ...threadReceipt,
});

const labelMany = defineTool({
  slug: 'GMAIL_BATCH_MODIFY_MESSAGES',
  description:
    'Add or remove labels on up to 1,000 emails at once, as to archive them all, mark them all as read or report spam.',
  keywords: 'bulk many multiple several mass tag clean up inbox junk',
  tags: ['updateHint', 'destructiveHint', 'idempotentHint', 'openWorldHint'],
  scopes: [MODIFY],
  input: () =>
    z.strictObject({
      messageIds,
      addLabelIds: labelList.describe('Ids or names. SPAM reports spam, and TRASH deletes.'),
      removeLabelIds: toRemove,
      userId,
    }),
  output: done,
  async run({ userId, messageIds: ids, addLabelIds, removeLabelIds }, app) {
    const mailbox = mailboxOf(app, userId);
    const changes = await labelChanges(mailbox, addLabelIds, removeLabelIds);
    await mailbox('POST', '/messages/batchModify', { body: { ids, ...changes } });
    return { success: true };
  },
});

const trashMessage = defineTool({
  slug: 'GMAIL_MOVE_TO_TRASH',
  description:
    'Move an email to the trash, from which it can be restored for 30 days. This is the usual way to delete one.',
  keywords: 'remove bin discard throw away get rid of message',
  tags: ['destructiveHint', 'idempotentHint', 'openWorldHint'],
  scopes: [MODIFY],
  input: () => z.strictObject(inMessage),
  run: ({ user_id, message_id }, app) => mailboxOf(app, user_id)('POST', path`/messages/${message_id}/trash`),
  ...messageReceipt,
});

const untrashMessage = defineTool({
  slug: 'GMAIL_UNTRASH_MESSAGE',
  description: 'Restore an email from the trash.',
  keywords: 'recover undelete bring back deleted bin',
  tags: ['updateHint', 'idempotentHint', 'openWorldHint'],
  scopes: [MODIFY],
  input: () => z.strictObject(inMessage),
  run: ({ user_id, message_id }, app) =>
    mailboxOf(app, user_id)('POST', path`/messages/${message_id}/untrash`),
  ...messageReceipt,
});

const trashThread = defineTool({
  slug: 'GMAIL_MOVE_THREAD_TO_TRASH',
  description: 'Move a whole email conversation to the trash, from which it can be restored for 30 days.',
  keywords: 'delete remove bin discard chain',
  tags: ['destructiveHint', 'idempotentHint', 'openWorldHint'],
  scopes: [MODIFY],
  input: () => z.strictObject(inThread),
  run: ({ user_id, thread_id }, app) => mailboxOf(app, user_id)('POST', path`/threads/${thread_id}/trash`),
  ...threadReceipt,
});

const untrashThread = defineTool({
  slug: 'GMAIL_UNTRASH_THREAD',
  description: 'Restore a whole email conversation from the trash.',
  keywords: 'recover undelete bring back deleted bin chain',
  tags: ['updateHint', 'idempotentHint', 'openWorldHint'],
  scopes: [MODIFY],
  input: () => z.strictObject(inThread),
  run: ({ user_id, thread_id }, app) => mailboxOf(app, user_id)('POST', path`/threads/${thread_id}/untrash`),
  ...threadReceipt,
});

const forGood = {
  tags: ['destructiveHint', 'idempotentHint', 'openWorldHint'],
  scopes: [EVERYTHING],
  output: done,
} satisfies Partial<Tool> & { output: unknown };

const deleteMessage = defineTool({
  slug: 'GMAIL_DELETE_MESSAGE',
  description:
    'Permanently delete an email, bypassing the trash. It cannot be undone: prefer GMAIL_MOVE_TO_TRASH.',
  keywords: 'erase purge forever for good',
  input: () => z.strictObject(inMessage),
  async run({ user_id, message_id }, app) {
    await mailboxOf(app, user_id)('DELETE', path`/messages/${message_id}`);
    return { success: true };
  },
  ...forGood,
});

const deleteThread = defineTool({
  slug: 'GMAIL_DELETE_THREAD',
  description: 'Permanently delete a whole email conversation, bypassing the trash. It cannot be undone.',
  keywords: 'erase purge forever for good chain',
  input: () => z.strictObject({ id: threadId, user_id: userId }),
  async run({ user_id, id }, app) {
    await mailboxOf(app, user_id)('DELETE', path`/threads/${id}`);
    return { success: true };
  },
  ...forGood,
});

const deleteMany = defineTool({
  slug: 'GMAIL_BATCH_DELETE_MESSAGES',
  description: 'Permanently delete up to 1,000 emails at once, bypassing the trash. It cannot be undone.',
  keywords: 'bulk many multiple several mass erase purge forever empty',
  input: () => z.strictObject({ messageIds, userId }),
  async run({ userId, messageIds: ids }, app) {
    await mailboxOf(app, userId)('POST', '/messages/batchDelete', { body: { ids } });
    return { success: true };
  },
  ...forGood,
});

export const organizingTools: Tool[] = [
  labelMessage,
  labelThread,
  labelMany,
  trashMessage,
  untrashMessage,
  trashThread,
  untrashThread,
  deleteMessage,
  deleteThread,
  deleteMany,
];
