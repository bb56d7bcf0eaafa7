import { pastedKey, scopesOf } from '../builder/auth.ts';
import { choice, optional, pageSize, text } from '../builder/fields.ts';
import { identifyBy } from '../builder/replies.ts';
import { defineTool } from '../builder/tool.ts';
import { defineToolkit } from '../builder/toolkit.ts';
import { after, PAGING } from './objects.ts';
import { recordTools } from './records.ts';

const listPipelines = defineTool({
  slug: 'HUBSPOT_RETRIEVE_ALL_PIPELINES_FOR_SPECIFIED_OBJECT_TYPE',
  description: "List HubSpot's deal or ticket pipelines, with the ids of their stages.",
  keywords: 'crm sales funnel',
  scopes: ['crm.objects.deals.read'],
  request: 'GET /crm/pipelines/2026-09/{objectType}',
  input: () => ({
    objectType: choice(
      ['deals', 'tickets'],
      'Whose pipelines. Those of tickets also need the scope "tickets".',
    ),
  }),
  output: {
    results: [
      {
        id: String,
        label: String,
        stages: [{ id: String, label: String, displayOrder: Number, metadata: Object }],
      },
    ],
  },
});

const listOwners = defineTool({
  slug: 'HUBSPOT_RETRIEVE_OWNERS',
  description: 'List the HubSpot users that records can be assigned to.',
  keywords: 'crm sales reps team members',
  scopes: ['crm.objects.owners.read'],
  request: 'GET /crm/owners/2026-09',
  input: () =>
    optional({ email: text('Only the owner with this address.'), limit: pageSize(500), after: after() }),
  output: { results: [{ id: String, email: String, firstName: String, lastName: String }], ...PAGING },
});

const tools = [...recordTools, listPipelines, listOwners];

export default defineToolkit({
  slug: 'hubspot',
  name: 'HubSpot',
  description: 'Contacts, companies, deals, tickets and notes in the HubSpot CRM.',
  category: 'crm',
  cues: [{ words: 'crm, deal, prospect' }],
  source: {
    name: "Written by hand from HubSpot's SDK, @hubspot/api-client 13.5.0, on the paths of API version 2026-09",
    date: '2026-12',
  },
  evidence: 'compiled',
  baseUrl: 'https://api.hubapi.com',
  auth: [
    {
      scheme: 'OAUTH2',
      authorizeUrl: 'https://app.hubspot.com/oauth/authorize',
      tokenUrl: 'https://api.hubapi.com/oauth/2026-03/token',
      scopes: ['oauth', ...scopesOf(tools)],
    },
    pastedKey(
      'Access token',
      `In HubSpot, under Development, make a service key or a private app with the scopes ${scopesOf(tools).join(', ')}, and copy its token.`,
    ),
  ],
  identify: identifyBy({ method: 'GET', path: '/account-info/2026-09/details' }, 'portalId'),
  tools,
});
