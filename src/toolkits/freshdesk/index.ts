import { flag, optional, text, texts } from '../builder/fields.ts';
import { identifyBy } from '../builder/replies.ts';
import { defineTool } from '../builder/tool.ts';
import { defineToolkit } from '../builder/toolkit.ts';
import {
  ATTACHMENTS,
  inTicket,
  paging,
  searchPage,
  searchQuery,
  ticketTools,
  withNextPage,
} from './tickets.ts';

const MESSAGE = {
  id: Number,
  body_text: String,
  attachments: ATTACHMENTS,
  incoming: Boolean,
  private: Boolean,
  user_id: Number,
  from_email: String,
  created_at: String,
};

const listMessages = defineTool({
  slug: 'FRESHDESK_LIST_ALL_TICKET_CONVERSATIONS',
  description: 'List the replies and notes on a Freshdesk ticket.',
  keywords: 'support helpdesk thread history messages',
  request: 'GET /tickets/{ticket_id}/conversations',
  input: () => ({ ...inTicket(), ...paging() }),
  list: 'conversations',
  result: withNextPage,
  output: { conversations: [MESSAGE], next_page: Number },
});

const reply = defineTool({
  slug: 'FRESHDESK_REPLY_TO_TICKET',
  description: 'Reply to a Freshdesk ticket. The customer gets it by email.',
  keywords: 'support helpdesk respond answer',
  request: 'POST /tickets/{ticket_id}/reply',
  input: () => ({
    ...inTicket(),
    body: text('The reply, as HTML.'),
    ...optional({ cc_emails: texts('Who gets a copy.'), bcc_emails: texts('Who gets a hidden copy.') }),
  }),
  output: MESSAGE,
});

const addNote = defineTool({
  slug: 'FRESHDESK_ADD_NOTE_TO_TICKET',
  description: 'Add a note to a Freshdesk ticket. Only agents see it, unless private is false.',
  keywords: 'support helpdesk internal comment',
  request: 'POST /tickets/{ticket_id}/notes',
  input: () => ({
    ...inTicket(),
    body: text('The note, as HTML.'),
    private: flag('Hide it from the customer.').default(true),
    notify_emails: texts('The agents to tell.').optional(),
  }),
  output: MESSAGE,
});

const searchContacts = defineTool({
  slug: 'FRESHDESK_SEARCH_CONTACTS',
  description: 'Find Freshdesk contacts by their exact email, phone, company or tag.',
  keywords: 'support helpdesk customer requester look up',
  request: 'GET /search/contacts',
  input: () => ({ query: searchQuery("email:'ada@example.com'"), page: searchPage() }),
  output: {
    total: Number,
    results: [{ id: Number, name: String, email: String, phone: String, company_id: Number }],
  },
});

const listAgents = defineTool({
  slug: 'FRESHDESK_GET_AGENTS',
  description: 'List the Freshdesk agents that tickets can be assigned to.',
  keywords: 'support helpdesk staff team responders',
  request: 'GET /agents',
  input: () => ({ email: text('Only the agent with this address.').optional(), ...paging() }),
  list: 'agents',
  result: withNextPage,
  output: {
    agents: [{ id: Number, available: Boolean, contact: { name: String, email: String } }],
    next_page: Number,
  },
});

export default defineToolkit({
  slug: 'freshdesk',
  name: 'Freshdesk',
  description: 'Support tickets, replies, notes and contacts in Freshdesk.',
  category: 'customer support',
  source: { name: "Written by hand for version 2 of Freshdesk's API", date: '2026-12' },
  evidence: 'compiled',
  baseUrl: 'https://{subdomain}.freshdesk.com/api/v2',
  hostFields: [{ name: 'subdomain', label: 'Helpdesk', description: 'The "acme" of acme.freshdesk.com.' }],
  auth: [
    {
      scheme: 'BASIC',
      labels: { username: 'API key' },
      fixedPassword: 'X',
      directions: 'In Freshdesk, open Profile settings and choose View API key.',
    },
  ],
  identify: identifyBy({ method: 'GET', path: '/agents/me' }, 'contact', 'email'),
  tools: [...ticketTools, listMessages, reply, addNote, searchContacts, listAgents],
});
