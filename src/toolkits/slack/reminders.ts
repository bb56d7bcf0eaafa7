import { z } from 'zod';
import type { Tool } from '../../engine/toolkit/tool.ts';
import { CREATES, DELETES, READS } from '../shared/tags.ts';
import { inUnixSeconds, person, teamId, text } from './fields.ts';
import { methodTool } from './method-tool.ts';

const reminderSchema = z.looseObject({ id: z.string(), text: z.string(), time: z.int().optional() });

const createReminder = methodTool({
  slug: 'SLACK_CREATE_A_REMINDER',
  description: 'Set a reminder, once or repeating. It needs a user token.',
  keywords: 'remind me add nudge alert later tomorrow follow up',
  tags: CREATES,
  scopes: ['reminders:write'],
  method: 'reminders.add',
  input: () =>
    z.strictObject({
      text,
      time: z
        .union([text.transform(inUnixSeconds), z.int()])
        .describe(
          'Words such as "in 15 minutes" or "every Thursday", Unix seconds, or an ISO 8601 time with its zone.',
        ),
      user: person.optional().describe('Who gets it. Default: this account.'),
      ...teamId,
    }),
  reply: () => ({ reminder: reminderSchema }),
});

const listReminders = methodTool({
  slug: 'SLACK_LIST_REMINDERS',
  description: "List this account's reminders. It needs a user token.",
  keywords: 'show my upcoming pending',
  tags: READS,
  scopes: ['reminders:read'],
  method: 'reminders.list',
  input: () => z.strictObject(teamId),
  reply: () => ({ reminders: z.array(reminderSchema) }),
});

const deleteReminder = methodTool({
  slug: 'SLACK_DELETE_REMINDER',
  description: 'Delete a reminder. It needs a user token.',
  keywords: 'cancel remove stop',
  tags: DELETES,
  scopes: ['reminders:write'],
  method: 'reminders.delete',
  input: () => z.strictObject({ reminder: text.describe("The reminder's id."), ...teamId }),
});

export const reminderTools: Tool[] = [createReminder, listReminders, deleteReminder];
