import { z } from 'zod';
import { defineTool } from './define-tool.ts';
import { channel, text } from './fields.ts';
import { replySchema } from './schemas.ts';

export const createCanvas = defineTool({
  slug: 'SLACK_CREATE_CANVAS',
  description: 'Create a canvas, which is a document inside Slack, from Markdown.',
  keywords: 'make new write notes doc page',
  examples: 'write a canvas; make a canvas for the channel',
  scopes: ['canvases:write'],
  request: 'POST /canvases.create',
  input: () => ({
    title: text.optional(),
    document_content: z
      .strictObject({ type: z.literal('markdown').default('markdown'), markdown: z.string() })
      .optional(),
    channel_id: channel.optional().describe('A channel to add it to as a tab. Free plans need one.'),
  }),
  output: () => replySchema({ canvas_id: z.string() }),
});
