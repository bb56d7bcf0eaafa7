import { z } from 'zod';
import type { Tool } from '../../engine/toolkit/tool.ts';
import { READS, UPDATES } from '../shared/tags.ts';
import { nested, view } from '../shared/views.ts';
import { channel, inMessage } from './fields.ts';
import { methodTool } from './method-tool.ts';
import { messageSchema } from './shapes.ts';
import { fieldView, fileView, messageView } from './views.ts';

const pin = methodTool({
  slug: 'SLACK_PIN_ITEM',
  description: 'Pin a message to its channel, so that members find it easily.',
  keywords: 'stick keep top highlight important',
  tags: UPDATES,
  scopes: ['pins:write'],
  method: 'pins.add',
  input: () => z.strictObject(inMessage),
});

const unpin = methodTool({
  slug: 'SLACK_UNPIN_ITEM',
  description: 'Unpin a message from its channel. The message stays.',
  keywords: 'remove pin pinned unstick',
  tags: UPDATES,
  scopes: ['pins:write'],
  method: 'pins.remove',
  input: () => z.strictObject(inMessage),
});

const listPins = methodTool({
  slug: 'SLACK_LIST_PINNED_ITEMS',
  description: 'List the messages and files that are pinned in a channel.',
  keywords: 'show get see pins important',
  tags: READS,
  scopes: ['pins:read'],
  method: 'pins.list',
  input: () => z.strictObject({ channel }),
  reply: () => ({ items: z.array(z.looseObject({ type: z.string(), message: messageSchema.optional() })) }),
  forAgent: fieldView(
    'items',
    view(['created_by'], { message: nested(messageView), file: nested(fileView) }),
  ),
});

export const pinTools: Tool[] = [pin, unpin, listPins];
