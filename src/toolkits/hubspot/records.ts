import { z } from 'zod';
import { lazily } from '../../engine/toolkit/schema.ts';
import type { Tool } from '../../engine/toolkit/tool.ts';
import { id, optional, text } from '../builder/fields.ts';
import { defineTool } from '../builder/tool.ts';
import { associations, createTool, properties, RECORD, searchTool } from './objects.ts';

const owner = lazily(() => id('Who owns it, from HUBSPOT_RETRIEVE_OWNERS.'));

export const recordTools: Tool[] = [
  searchTool('contacts', {
    slug: 'HUBSPOT_SEARCH_CONTACTS_BY_CRITERIA',
    description: 'Search or list HubSpot contacts, by name, email or any property.',
    keywords: 'crm find get look up person lead customer',
  }),
  searchTool('companies', {
    slug: 'HUBSPOT_SEARCH_COMPANIES',
    description: 'Search or list HubSpot companies, by name, domain or any property.',
    keywords: 'crm find get look up account organization',
  }),
  searchTool('deals', {
    slug: 'HUBSPOT_SEARCH_DEALS',
    description: 'Search or list HubSpot deals, by name, stage, amount or any property.',
    keywords: 'crm find get opportunities sales pipeline closing',
  }),
  searchTool('tickets', {
    slug: 'HUBSPOT_SEARCH_TICKETS',
    description: 'Search or list HubSpot support tickets.',
    keywords: 'crm find get cases service requests',
  }),
  createTool(
    'contacts',
    {
      slug: 'HUBSPOT_CREATE_CONTACT',
      description: 'Add a contact to HubSpot. It fails if one has that email already.',
      keywords: 'crm new person lead customer prospect',
    },
    () => ({
      email: text('Their email address.'),
      firstname: text('Their first name.'),
      lastname: text('Their last name.'),
      phone: text('Their phone number.'),
      company: text('The name of their company.'),
      jobtitle: text('Their job title.'),
    }),
  ),
  createTool(
    'companies',
    {
      slug: 'HUBSPOT_CREATE_COMPANY',
      description: 'Add a company to HubSpot.',
      keywords: 'crm new account organization business',
    },
    () => ({ name: text('Its name.'), domain: text('Its domain, such as example.com.') }),
  ),
  createTool(
    'deals',
    {
      slug: 'HUBSPOT_CREATE_DEAL',
      description: 'Add a deal to a HubSpot pipeline.',
      keywords: 'crm new opportunity sale',
    },
    () => ({
      dealname: text('Its name.'),
      amount: z.union([z.string(), z.number()]).transform(String).describe('What it is worth.'),
      pipeline: text("The pipeline's id."),
      dealstage: text("The stage's id, from HUBSPOT_RETRIEVE_ALL_PIPELINES_FOR_SPECIFIED_OBJECT_TYPE."),
      closedate: text('When it should close, as an ISO 8601 time.'),
      hubspot_owner_id: owner(),
    }),
  ),
  defineTool({
    slug: 'HUBSPOT_UPDATE_CONTACT',
    description: 'Change some properties of a HubSpot contact. An empty text clears one.',
    keywords: 'crm edit person lead lifecycle stage',
    scopes: ['crm.objects.contacts.write'],
    request: 'PATCH /crm/objects/2026-09/contacts/{contactId}',
    input: () => ({ contactId: id("The contact's id."), properties: properties() }),
    output: RECORD,
  }),
  defineTool({
    slug: 'HUBSPOT_UPDATE_DEAL',
    description: 'Change some properties of a HubSpot deal, such as dealstage or amount.',
    keywords: 'crm edit move opportunity close won lost',
    scopes: ['crm.objects.deals.write'],
    request: 'PATCH /crm/objects/2026-09/deals/{dealId}',
    input: () => ({ dealId: id("The deal's id."), properties: properties() }),
    output: RECORD,
  }),
  defineTool({
    slug: 'HUBSPOT_CREATE_NOTE',
    description: 'Write a note in HubSpot. Link it to a contact, company or deal with associations.',
    keywords: 'crm log activity call summary comment',
    scopes: ['crm.objects.contacts.write'],
    request: 'POST /crm/objects/2026-09/notes',
    input: () => ({
      hs_note_body: text('The note, as HTML or plain text.'),
      ...optional({
        hs_timestamp: text('When it happened, as an ISO 8601 time. Default: now.'),
        hubspot_owner_id: owner(),
        associations: associations(),
      }),
    }),
    body: ({ associations = [], ...note }) => ({
      properties: { hs_timestamp: new Date().toISOString(), ...note },
      associations,
    }),
    output: RECORD,
  }),
];
