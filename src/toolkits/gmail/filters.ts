import { z } from 'zod';
import { path, pathSegment } from '../../engine/toolkit/path.ts';
import { defineTool, type Tool } from '../../engine/toolkit/tool.ts';
import { labelIdsOf, labelList } from './labels.ts';
import { mailboxOf, READ, SETTINGS, userId } from './mailbox.ts';

const text = z.string().optional();
const filterSchema = (): z.ZodObject =>
  z.looseObject({
    id: z.string(),
    criteria: z.looseObject({}).optional(),
    action: z.looseObject({}).optional(),
  });

const listFilters = defineTool({
  slug: 'GMAIL_LIST_FILTERS',
  description: 'List the filters that sort incoming email, with what each matches and does.',
  keywords: 'show rules automatic mail',
  tags: ['readOnlyHint', 'openWorldHint'],
  scopes: [READ],
  input: () => z.strictObject({ user_id: userId }),
  output: () => z.looseObject({ filter: z.array(filterSchema()) }),
  run: async ({ user_id }, app) => ({
    filter: [],
    ...(await mailboxOf(app, user_id)('GET', '/settings/filters')),
  }),
});

const createFilter = defineTool({
  slug: 'GMAIL_CREATE_FILTER',
  description: 'Create a filter that labels, archives, trashes or forwards future email that matches it.',
  keywords: 'rule automatically auto sort skip inbox block sender incoming mail',
  tags: ['createHint', 'destructiveHint', 'openWorldHint'],
  scopes: [SETTINGS, READ],
  input: () =>
    z.strictObject({
      criteria: z.strictObject({
        from: text,
        to: text,
        subject: text,
        query: text.describe('As in the Gmail search box.'),
        negatedQuery: text,
        hasAttachment: z.boolean().optional(),
        excludeChats: z.boolean().optional(),
        size: z.int().min(0).optional().describe('In bytes.'),
        sizeComparison: z.enum(['smaller', 'larger', 'unspecified']).optional(),
      }),
      action: z.strictObject({
        addLabelIds: labelList.describe('Ids or names.'),
        removeLabelIds: labelList.describe('Ids or names. INBOX archives.'),
        forward: text.describe('An address that is already verified for forwarding.'),
      }),
      user_id: userId,
    }),
  output: filterSchema,
  async run({ user_id, criteria, action }, app) {
    const mailbox = mailboxOf(app, user_id);
    const addLabelIds = await labelIdsOf(mailbox, action.addLabelIds);
    const removeLabelIds = await labelIdsOf(mailbox, action.removeLabelIds);
    return mailbox('POST', '/settings/filters', {
      body: { criteria, action: { ...action, addLabelIds, removeLabelIds } },
    });
  },
});

const deleteFilter = defineTool({
  slug: 'GMAIL_DELETE_FILTER',
  description: 'Delete an email filter. Mail that it already sorted stays where it is.',
  keywords: 'remove stop rule automatic',
  tags: ['destructiveHint', 'idempotentHint', 'openWorldHint'],
  scopes: [SETTINGS],
  input: () =>
    z.strictObject({ filter_id: pathSegment.describe('From GMAIL_LIST_FILTERS.'), user_id: userId }),
  output: () => z.object({ success: z.boolean() }),
  async run({ user_id, filter_id }, app) {
    await mailboxOf(app, user_id)('DELETE', path`/settings/filters/${filter_id}`);
    return { success: true };
  },
});

export const filterTools: Tool[] = [listFilters, createFilter, deleteFilter];
