import { lazily } from '../../engine/toolkit/schema.ts';
import { scopesOf } from '../builder/auth.ts';
import { choice, flag, integer, text } from '../builder/fields.ts';
import { identifyBy } from '../builder/replies.ts';
import { defineTool } from '../builder/tool.ts';
import { defineToolkit } from '../builder/toolkit.ts';
import { eventTools, ownedBy, PAGING, paging } from './events.ts';

const eventType = lazily(() => text("An event type's uri, from CALENDLY_LIST_USER_S_EVENT_TYPES."));

const getOwnUser = defineTool({
  slug: 'CALENDLY_GET_CURRENT_USER',
  description: 'Get the connected Calendly user, with their booking page and the uris that other tools need.',
  keywords: 'who am i me my link profile',
  scopes: ['users:read'],
  request: 'GET /users/me',
  output: {
    resource: {
      uri: String,
      name: String,
      email: String,
      scheduling_url: String,
      timezone: String,
      current_organization: String,
    },
  },
});

const listEventTypes = defineTool({
  slug: 'CALENDLY_LIST_USER_S_EVENT_TYPES',
  description: 'List the kinds of meeting that people can book in Calendly, with their links.',
  keywords: 'booking pages templates durations',
  scopes: ['event_types:read'],
  request: 'GET /event_types',
  input: () => ({ ...ownedBy(), active: flag('Only those that are on, or off.').optional(), ...paging() }),
  output: {
    collection: [
      {
        uri: String,
        name: String,
        active: Boolean,
        duration: Number,
        scheduling_url: String,
        locations: Array,
      },
    ],
    ...PAGING,
  },
});

const listTimes = defineTool({
  slug: 'CALENDLY_LIST_EVENT_TYPE_AVAILABLE_TIMES',
  description: 'List the times at which a kind of Calendly meeting can be booked.',
  keywords: 'free open slots availability when',
  scopes: ['availability:read', 'event_types:read'],
  request: 'GET /event_type_available_times',
  input: () => ({
    event_type: eventType(),
    start_time: text('A time in the future, such as 2026-01-31T09:00:00Z.'),
    end_time: text('Up to 7 days after start_time.'),
  }),
  output: { collection: [{ start_time: String, scheduling_url: String }] },
});

const createLink = defineTool({
  slug: 'CALENDLY_CREATE_SCHEDULING_LINK',
  description: 'Make a Calendly link that can be used to book once.',
  keywords: 'single use one-off booking share invite',
  scopes: ['scheduling_links:write'],
  request: 'POST /scheduling_links',
  input: () => ({
    owner: eventType(),
    owner_type: choice(['EventType'], 'The only kind of owner.').default('EventType'),
    max_event_count: integer('Calendly allows only 1.', 1, 1).default(1),
  }),
  output: { resource: { booking_url: String } },
});

const tools = [getOwnUser, ...eventTools, listEventTypes, listTimes, createLink];

export default defineToolkit({
  slug: 'calendly',
  name: 'Calendly',
  description: 'Booked meetings, invitees, free times and booking links in Calendly.',
  category: 'scheduling & booking',
  source: { name: "Written by hand for version 2 of Calendly's API", date: '2026-12' },
  evidence: 'compiled',
  baseUrl: 'https://api.calendly.com',
  auth: [
    {
      scheme: 'OAUTH2',
      authorizeUrl: 'https://auth.calendly.com/oauth/authorize',
      tokenUrl: 'https://auth.calendly.com/oauth/token',
      clientAuth: 'basic',
      scopes: scopesOf(tools),
    },
    {
      scheme: 'BEARER_TOKEN',
      directions: `Make a personal access token at https://calendly.com/integrations/api_webhooks with the scopes ${scopesOf(tools).join(', ')}.`,
    },
  ],
  identify: identifyBy({ method: 'GET', path: '/users/me' }, 'resource', 'email'),
  tools,
});
