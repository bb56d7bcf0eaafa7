import { z } from 'zod';
import type { Tool } from '../../engine/toolkit/tool.ts';
import { READS, UPDATES } from '../shared/tags.ts';
import { count, json, person, teamId, text } from './fields.ts';
import { methodTool } from './method-tool.ts';
import { profileSchema } from './shapes.ts';
import { fieldView, profileView } from './views.ts';

const setProfile = methodTool({
  slug: 'SLACK_SET_USER_PROFILE',
  description:
    "Set this account's status text and emoji, or other profile fields such as display name and job title.",
  keywords:
    'change update clear my status out of office ooo vacation lunch sick in a meeting working remotely',
  tags: UPDATES,
  scopes: ['users.profile:write'],
  method: 'users.profile.set',
  input: () =>
    z
      .strictObject({
        profile: json(z.looseObject({}))
          .optional()
          .describe(
            'Such as {"status_text": "At lunch", "status_emoji": ":pizza:", "status_expiration": UNIX_SECONDS}.',
          ),
        name: text.optional().describe('Instead of profile: one field to set to value.'),
        value: z.string().optional(),
        user: person.optional().describe('Someone else, for an admin on a paid plan.'),
      })
      .refine(
        ({ profile, name, value }) => profile ?? (name && value !== undefined),
        'must have profile, or name and value.',
      ),
  reply: () => ({ profile: profileSchema }),
  forAgent: fieldView('profile', profileView),
});

const getPresence = methodTool({
  slug: 'SLACK_GET_USER_PRESENCE',
  description: 'Check whether a person is active or away right now. Without user, this account.',
  keywords: 'is online offline available around see someone',
  tags: READS,
  scopes: ['users:read'],
  method: 'users.getPresence',
  input: () => z.strictObject({ user: person.optional() }),
  reply: () => ({ presence: z.string() }),
});

const setPresence = methodTool({
  slug: 'SLACK_SET_USER_PRESENCE',
  description: 'Show this account as away, or let Slack show it as active again.',
  keywords: 'appear go offline online invisible mark me myself',
  tags: UPDATES,
  scopes: ['users:write'],
  method: 'users.setPresence',
  input: () => z.strictObject({ presence: z.enum(['auto', 'away']) }),
});

const snooze = methodTool({
  slug: 'SLACK_SET_DND_DURATION',
  description: "Pause this account's notifications (Do Not Disturb) for a number of minutes.",
  keywords: 'snooze mute silence quiet focus turn on hour',
  tags: ['updateHint', 'openWorldHint'],
  scopes: ['dnd:write'],
  method: 'dnd.setSnooze',
  input: () => z.strictObject({ num_minutes: count }),
  reply: () => ({ snooze_endtime: z.int().optional() }),
});

const endSnooze = methodTool({
  slug: 'SLACK_END_SNOOZE',
  description: "Resume this account's notifications after a pause.",
  keywords: 'unmute unsnooze turn off stop do not disturb dnd',
  tags: UPDATES,
  scopes: ['dnd:write'],
  method: 'dnd.endSnooze',
  input: () => z.strictObject({}),
});

const getDnd = methodTool({
  slug: 'SLACK_RETRIEVE_CURRENT_USER_DND_STATUS',
  description:
    "Check a person's Do Not Disturb hours. Without user, this account's, and whether it is snoozed.",
  keywords: 'notifications paused muted quiet',
  tags: READS,
  scopes: ['dnd:read'],
  method: 'dnd.info',
  input: () => z.strictObject({ user: person.optional(), ...teamId }),
  reply: () => ({ dnd_enabled: z.boolean() }),
});

export const availabilityTools: Tool[] = [setProfile, getPresence, setPresence, snooze, endSnooze, getDnd];
