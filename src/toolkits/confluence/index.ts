import { choice, optional, text, texts } from '../builder/fields.ts';
import { identifyBy } from '../builder/replies.ts';
import { defineTool } from '../builder/tool.ts';
import { defineToolkit } from '../builder/toolkit.ts';
import { WIKI } from '../shared/cues.ts';
import { pageTools, paging, withNextCursor } from './pages.ts';

const FOUND = {
  results: [
    {
      content: { id: String, type: String },
      title: String,
      excerpt: String,
      url: String,
      lastModified: String,
      resultGlobalContainer: { title: String },
    },
  ],
  totalSize: Number,
  next_cursor: String,
  _links: { base: String },
};

const quoted = (value: string): string => `"${value.replace(/["\\]/g, '\\$&')}"`;

const search = defineTool({
  slug: 'CONFLUENCE_SEARCH_CONTENT',
  description: 'Search the titles and text of Confluence pages and blog posts.',
  keywords: 'wiki docs find look up knowledge base runbook',
  scopes: ['search:confluence'],
  request: 'GET /rest/api/search',
  input: () => ({
    query: text('The words to find.'),
    spaceKey: text('Only in the space with this key.').optional(),
    ...paging(),
  }),
  query: ({ query, spaceKey, ...page }) => ({
    cql: `type in (page, blogpost) and text ~ ${quoted(query)}${spaceKey ? ` and space = ${quoted(spaceKey)}` : ''}`,
    excerpt: 'indexed',
    ...page,
  }),
  result: withNextCursor,
  output: FOUND,
});

const searchByCql = defineTool({
  slug: 'CONFLUENCE_CQL_SEARCH',
  description: 'Search Confluence with CQL, by label, author, date, ancestor or text.',
  keywords: 'wiki advanced query filter recently changed',
  scopes: ['search:confluence'],
  request: 'GET /rest/api/search',
  input: () => ({ cql: text('Such as: label = "runbook" and lastmodified > now("-7d")'), ...paging() }),
  result: withNextCursor,
  output: FOUND,
});

const listSpaces = defineTool({
  slug: 'CONFLUENCE_GET_SPACES',
  description: 'List Confluence spaces, with their keys and ids.',
  keywords: 'wiki teams areas',
  scopes: ['read:space:confluence'],
  request: 'GET /api/v2/spaces',
  input: () => ({
    ...optional({
      keys: texts('Only the spaces with these keys.'),
      type: choice(['global', 'collaboration', 'knowledge_base', 'personal'], 'Only this kind.'),
      status: choice(['current', 'archived'], 'Only those with this status.'),
    }),
    ...paging(),
  }),
  query: ({ keys, ...rest }) => ({ ...rest, keys: keys?.join(',') }),
  result: withNextCursor,
  output: {
    results: [{ id: String, key: String, name: String, type: String, homepageId: String }],
    next_cursor: String,
  },
});

export default defineToolkit({
  slug: 'confluence',
  name: 'Confluence',
  aliases: ['atlassian wiki'],
  description: 'Search, read and write pages in Confluence Cloud.',
  category: 'team collaboration',
  cues: [WIKI],
  source: { name: "Written by hand for versions 1 and 2 of Confluence Cloud's REST API", date: '2026-12' },
  evidence: 'compiled',
  baseUrl: 'https://{subdomain}.atlassian.net/wiki',
  hostFields: [{ name: 'subdomain', label: 'Site', description: 'The "acme" of acme.atlassian.net.' }],
  headers: { accept: 'application/json' },
  auth: [
    {
      scheme: 'BASIC',
      labels: { username: 'Email address', password: 'API token' },
      directions:
        'Make an API token without scopes at https://id.atlassian.com/manage-profile/security/api-tokens.',
    },
  ],
  identify: identifyBy({ method: 'GET', path: '/rest/api/user/current' }, 'displayName'),
  tools: [search, searchByCql, listSpaces, ...pageTools],
});
