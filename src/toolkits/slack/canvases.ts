import { z } from 'zod';
import { CREATES } from '../shared/tags.ts';
import { channel, text } from './fields.ts';
import { methodTool } from './method-tool.ts';

export const createCanvas = methodTool({
  slug: 'SLACK_CREATE_CANVAS',
  description: 'Create a canvas, which is a document inside Slack, from Markdown.',
  keywords: 'make new write notes doc page',
  tags: CREATES,
  scopes: ['canvases:write'],
  method: 'canvases.create',
  input: () =>
    z.strictObject({
      title: text.optional(),
      document_content: z
        .strictObject({ type: z.literal('markdown').default('markdown'), markdown: z.string() })
        .optional(),
      channel_id: channel.optional().describe('A channel to add it to as a tab. Free plans need one.'),
    }),
  reply: () => ({ canvas_id: z.string() }),
});
