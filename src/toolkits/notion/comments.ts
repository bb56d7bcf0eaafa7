import { z } from 'zod';
import type { Tool } from '../../engine/toolkit/tool.ts';
import { nested, view } from '../builder/views.ts';
import { defineTool } from './api.ts';
import { loadMarkdown } from './content/from-markdown.ts';
import { inOneRun, styleArguments, styleOf } from './content/rich-text.ts';
import { textToMarkdown, urlOf } from './content/to-markdown.ts';
import { anyId, blockId, markdown, pageId, paging, unused } from './fields.ts';
import { listOf } from './schemas.ts';
import { listView } from './views.ts';

export const commentSchema = z.looseObject({
  id: z.string(),
  discussion_id: z.string().optional().describe('Replies go to this.'),
  rich_text: z.array(z.looseObject({})).optional(),
});

const commentView = view(['id', 'discussion_id', 'created_time'], {
  created_by: nested(view(['id'])),
  display_name: nested(view(['resolved_name'])),
  rich_text: textToMarkdown,
  attachments: nested((file) => ({ category: file.category, url: urlOf(file) })),
});

const createComment = defineTool({
  slug: 'NOTION_CREATE_COMMENT',
  description: 'Comment on a page, or reply in a discussion.',
  keywords: 'add leave post write feedback remark respond answer thread doc',
  examples: 'comment on the page; leave feedback on the doc',
  request: 'POST /comments',
  input: () =>
    z
      .strictObject({
        parent_page_id: pageId.optional(),
        discussion_id: anyId.optional().describe('Instead of parent_page_id, to reply.'),
        comment: styleArguments.extend({
          content: markdown.min(1).describe('Inline Markdown.'),
          block_property: unused,
        }),
      })
      .refine(
        ({ parent_page_id, discussion_id }) => parent_page_id ?? discussion_id,
        'must have parent_page_id or discussion_id.',
      ),
  output: () => commentSchema,
  resolve: async ({ parent_page_id, discussion_id, comment: { content, block_property: _, ...marks } }) => ({
    ...(discussion_id ? { discussion_id } : { parent: { page_id: parent_page_id } }),
    rich_text: inOneRun((await loadMarkdown()).inline(content, styleOf(marks)), 'The comment'),
  }),
  forAgent: commentView,
});

const fetchComments = defineTool({
  slug: 'NOTION_FETCH_COMMENTS',
  description: 'List the unresolved comments on a page or on one block, oldest first.',
  keywords: 'read show get feedback discussion remarks said doc',
  examples: 'read the comments on the page; what feedback is on the doc; see the comments that people left',
  request: 'GET /comments',
  input: () =>
    z
      .strictObject({ page_id: pageId.optional(), block_id: blockId.optional(), ...paging(100) })
      .refine(({ page_id, block_id }) => page_id ?? block_id, 'must have page_id or block_id.'),
  output: () => listOf(commentSchema),
  query: ({ page_id, block_id = page_id, ...page }) => ({ block_id, ...page }),
  forAgent: listView(commentView),
});

export const commentTools: Tool[] = [createComment, fetchComments];
