import { z } from 'zod';
import type { App } from '../../../engine/toolkit/app.ts';
import { path } from '../../../engine/toolkit/path.ts';
import { defineTool, type Tool } from '../../../engine/toolkit/tool.ts';
import { CREATES, UPDATES } from '../../shared/tags.ts';
import { nested, view } from '../../shared/views.ts';
import { type List, send } from '../api.ts';
import { invalid } from '../errors.ts';
import { anyObject, blockId, markdown, text } from '../fields.ts';
import { blockSchema, listOf } from '../shapes.ts';
import { blockView } from '../views.ts';
import { appendBlocks } from './append.ts';
import { blockArgument, toBlocks } from './block-arguments.ts';
import { loadMarkdown } from './from-markdown.ts';
import { languageOf } from './languages.ts';
import { type Block, inOneRun, richText } from './rich-text.ts';

const after = blockId.optional().describe('Insert after this block. Default: at the end.');
const appending = {
  tags: CREATES,
  scopes: [],
  output: () => listOf(blockSchema),
  forAgent: view([], { results: nested(view(['id', 'type'])) }),
};

function addSome(app: App, parent: string, blocks: Block[], position: string | undefined): Promise<List> {
  if (blocks.length === 0) throw invalid('There is nothing to add. Give some Markdown or a block.');
  return appendBlocks(app, parent, blocks, position);
}

const addContent = defineTool({
  ...appending,
  slug: 'NOTION_ADD_MULTIPLE_PAGE_CONTENT',
  description:
    'Add content of any length to an existing page, from Markdown: headings, lists, to-dos, code, tables and images.',
  keywords: 'append write insert put text notes section paragraph bullet checklist summary end bottom doc',
  input: () =>
    z.strictObject({
      parent_block_id: blockId,
      markdown: markdown.optional(),
      content_blocks: z.array(blockArgument).optional().describe('Instead of markdown, or to follow it.'),
      after,
    }),
  run: async (args, app) =>
    addSome(app, args.parent_block_id, await toBlocks(args.markdown, args.content_blocks), args.after),
});

const addBlock = defineTool({
  ...appending,
  slug: 'NOTION_ADD_PAGE_CONTENT',
  description: 'Add a single block to a page, such as a callout, a toggle or a bookmark.',
  keywords: 'append insert one line',
  input: () => z.strictObject({ parent_block_id: blockId, content_block: blockArgument, after }),
  run: async (args, app) =>
    addSome(app, args.parent_block_id, await toBlocks('', [args.content_block]), args.after),
});

const appendChildren = defineTool({
  ...appending,
  slug: 'NOTION_APPEND_BLOCK_CHILDREN',
  description:
    "Append blocks that are written as in Notion's API, for what Markdown cannot say: columns, embeds, mentions and uploaded files.",
  keywords: 'raw json nested layout attach',
  input: () => z.strictObject({ block_id: blockId, children: z.array(blockArgument).min(1), after }),
  run: async (args, app) => addSome(app, args.block_id, await toBlocks('', args.children), args.after),
});

const updateBlock = defineTool({
  slug: 'NOTION_UPDATE_BLOCK',
  description: 'Change the text of one block in a page, or tick a to-do. A block cannot change its type.',
  keywords: 'edit fix rewrite reword typo paragraph heading line check off checkbox',
  tags: UPDATES,
  scopes: [],
  input: () =>
    z
      .strictObject({
        block_id: blockId,
        content: markdown.optional().describe('The new text, in inline Markdown, without a leading # or -.'),
        block_type: text.optional().describe('Looked up if omitted.'),
        language: text.optional().describe('Of a code block.'),
        additional_properties: anyObject
          .optional()
          .describe('Such as {"checked": true} or {"color": "red"}.'),
      })
      .refine(
        (args) => (args.content ?? args.language ?? args.additional_properties) !== undefined,
        'changes nothing. Give content or additional_properties.',
      ),
  output: () => blockSchema,
  async run({ block_id, content, block_type, language, additional_properties }, app) {
    const block = { path: path`/v1/blocks/${block_id}` };
    const type = block_type ?? (await send(app, { method: 'GET', ...block })).type;
    const read = type === 'code' ? richText : (await loadMarkdown()).inline;
    const changes = {
      ...(content !== undefined && { rich_text: inOneRun(read(content), 'content') }),
      ...(type === 'code' && language && { language: languageOf(language) }),
      ...additional_properties,
    };
    return send(app, { method: 'PATCH', ...block, body: { [type]: changes } });
  },
  forAgent: blockView,
});

const deleteBlock = defineTool({
  slug: 'NOTION_DELETE_BLOCK',
  description: 'Delete a block, and everything inside it, from a page. It goes to the trash.',
  keywords: 'remove erase paragraph line section bullet',
  tags: ['destructiveHint', 'idempotentHint', 'openWorldHint'],
  scopes: [],
  input: () => z.strictObject({ block_id: blockId }),
  output: () => blockSchema,
  run: ({ block_id }, app) => send(app, { method: 'DELETE', path: path`/v1/blocks/${block_id}` }),
  forAgent: blockView,
});

export const contentWriteTools: Tool[] = [addContent, addBlock, appendChildren, updateBlock, deleteBlock];
