import type { z } from 'zod';
import type { AppReply } from '../../engine/toolkit/app.ts';
import { lazily } from '../../engine/toolkit/schema.ts';
import type { Tool, ToolData } from '../../engine/toolkit/tool.ts';
import { choice, id, integer, optional, pageSize, table, text, texts } from '../builder/fields.ts';
import { numberOf } from '../builder/replies.ts';
import { defineTool } from '../builder/tool.ts';

export const inTicket = lazily(() => ({ ticket_id: id("The ticket's number.") }));

export const paging = lazily(() =>
  optional({ page: integer("The last result's next_page."), per_page: pageSize(100) }),
);

export const searchPage = lazily(() => integer('The page of 30 results.', 1, 10).optional());

/** The link header is there only when a next page is. */
export function withNextPage(data: ToolData, { headers }: AppReply): ToolData {
  return { ...data, next_page: numberOf(/<([^>]+)>/.exec(String(headers.link))?.[1], 'page') };
}

/** Freshdesk wants a search inside double quotes, which callers may or may not have written. */
export function searchQuery(example: string): z.ZodType<string, string> {
  return text(`Conditions on fields, not free text, such as: ${example}`).transform(
    (query) => `"${query.trim().replace(/^"(.*)"$/s, '$1')}"`,
  );
}

export const ATTACHMENTS = [{ name: String, size: Number, attachment_url: String }];

const TICKET = {
  id: Number,
  subject: String,
  status: Number,
  priority: Number,
  type: String,
  requester_id: Number,
  responder_id: Number,
  group_id: Number,
  tags: [String],
  due_by: String,
  created_at: String,
  updated_at: String,
};

const STATUSES = '2 is open, 3 pending, 4 resolved and 5 closed.';
const PRIORITIES = '1 is low, 2 medium, 3 high and 4 urgent.';

const details = lazily(() =>
  optional({
    responder_id: integer('The agent to assign it to.'),
    group_id: integer('The group to assign it to.'),
    type: text("One of the helpdesk's ticket types, such as Question."),
    tags: texts('All of its tags.'),
    custom_fields: table('Values by field name, such as cf_order_number.'),
  }),
);

const list = defineTool({
  slug: 'FRESHDESK_GET_TICKETS',
  description:
    'List Freshdesk tickets: those of the last 30 days, unless updated_since is given. FRESHDESK_GET_SEARCH filters by status.',
  keywords: 'support helpdesk recent cases queue customer',
  request: 'GET /tickets',
  input: () => ({
    ...optional({
      filter: choice(['new_and_my_open', 'watching', 'spam', 'deleted'], 'A built-in view.'),
      email: text('Only the tickets of this requester.'),
      requester_id: integer('The same, by id.'),
      updated_since: text('An ISO 8601 time.'),
      sort_by: choice(['created_at', 'updated_at', 'due_by', 'status'], 'Default: created_at.'),
      sort_order: choice(['asc', 'desc'], 'Default: desc.'),
    }),
    ...paging(),
  }),
  query: ({ sort_by, sort_order, ...rest }) => ({ ...rest, order_by: sort_by, order_type: sort_order }),
  list: 'tickets',
  result: withNextPage,
  output: { tickets: [TICKET], next_page: Number },
});

const search = defineTool({
  slug: 'FRESHDESK_GET_SEARCH',
  description: `Find Freshdesk tickets by status, priority, agent, tag or date. For status, ${STATUSES}`,
  keywords: 'support helpdesk filter open urgent unassigned cases',
  request: 'GET /search/tickets',
  input: () => ({ query: searchQuery("status:2 AND priority:4 AND tag:'billing'"), page: searchPage() }),
  output: { total: Number, results: [TICKET] },
});

const get = defineTool({
  slug: 'FRESHDESK_VIEW_TICKET',
  description: 'Get a Freshdesk ticket, with its text and its requester.',
  keywords: 'support helpdesk read case details',
  request: 'GET /tickets/{ticket_id}',
  input: inTicket,
  query: () => ({ include: 'requester' }),
  output: {
    ...TICKET,
    description_text: String,
    attachments: ATTACHMENTS,
    custom_fields: Object,
    requester: { name: String, email: String },
  },
});

const create = defineTool({
  slug: 'FRESHDESK_CREATE_TICKET',
  description: 'Open a Freshdesk ticket for a customer. Give their email or requester_id.',
  keywords: 'support helpdesk new case file raise',
  request: 'POST /tickets',
  input: () => ({
    subject: text("The ticket's subject."),
    description: text('Its text, as HTML.'),
    status: integer(STATUSES, 2).default(2),
    priority: integer(PRIORITIES, 1, 4).default(1),
    ...optional({
      email: text("The requester's address."),
      name: text('Their name, if they are new.'),
      requester_id: integer("The requester's id."),
    }),
    ...details(),
  }),
  output: TICKET,
});

const update = defineTool({
  slug: 'FRESHDESK_UPDATE_TICKET',
  description: "Change a Freshdesk ticket's status, priority, agent or tags.",
  keywords: 'support helpdesk close resolve assign escalate case',
  request: 'PUT /tickets/{ticket_id}',
  input: () => ({
    ...inTicket(),
    ...optional({
      subject: text('A new subject.'),
      status: integer(STATUSES, 2),
      priority: integer(PRIORITIES, 1, 4),
    }),
    ...details(),
  }),
  output: TICKET,
});

export const ticketTools: Tool[] = [list, search, get, create, update];
