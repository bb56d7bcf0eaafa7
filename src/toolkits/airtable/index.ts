import { SECOND } from '../../base/clock.ts';
import { pastedKey, scopesOf } from '../builder/auth.ts';
import { optional, pageSize, text } from '../builder/fields.ts';
import { identifyBy } from '../builder/replies.ts';
import { defineTool } from '../builder/tool.ts';
import { defineToolkit } from '../builder/toolkit.ts';
import { DATABASE } from '../shared/cues.ts';
import { inRecord, recordTools } from './records.ts';

const COMMENT = { id: String, text: String, createdTime: String, author: { name: String, email: String } };

const listBases = defineTool({
  slug: 'AIRTABLE_LIST_BASES',
  description: 'List the Airtable bases that the account can reach, with their ids.',
  keywords: 'databases workspaces find',
  scopes: ['schema.bases:read'],
  request: 'GET /meta/bases',
  input: () => ({ offset: text("The last result's offset.").optional() }),
  output: { bases: [{ id: String, name: String, permissionLevel: String }], offset: String },
});

const getSchema = defineTool({
  slug: 'AIRTABLE_GET_BASE_SCHEMA',
  description: "List an Airtable base's tables, with their fields, choices and views.",
  keywords: 'columns structure describe',
  scopes: ['schema.bases:read'],
  request: 'GET /meta/bases/{baseId}/tables',
  input: () => ({ baseId: inRecord().baseId }),
  output: { tables: [{ id: String, name: String, description: String, fields: Array, views: Array }] },
});

const listComments = defineTool({
  slug: 'AIRTABLE_LIST_COMMENTS',
  description: 'List the comments on an Airtable record, newest first.',
  keywords: 'notes discussion row',
  scopes: ['data.recordComments:read'],
  request: 'GET /{baseId}/{tableIdOrName}/{recordId}/comments',
  input: () => ({
    ...inRecord(),
    ...optional({ pageSize: pageSize(100), offset: text("The last result's offset.") }),
  }),
  output: { comments: [COMMENT], offset: String },
});

const createComment = defineTool({
  slug: 'AIRTABLE_CREATE_COMMENT',
  description: 'Comment on an Airtable record.',
  keywords: 'note reply row add',
  scopes: ['data.recordComments:write'],
  request: 'POST /{baseId}/{tableIdOrName}/{recordId}/comments',
  input: () => ({ ...inRecord(), text: text('The comment.') }),
  output: COMMENT,
});

const tools = [listBases, getSchema, ...recordTools, listComments, createComment];

export default defineToolkit({
  slug: 'airtable',
  name: 'Airtable',
  description: 'Bases, tables, records and comments in Airtable.',
  category: 'productivity',
  cues: [DATABASE],
  source: {
    name: "Written by hand for Airtable's Web API; the record calls are from its SDK, airtable 0.12.2",
    date: '2026-12',
  },
  evidence: 'compiled',
  baseUrl: 'https://api.airtable.com/v0',
  auth: [
    {
      scheme: 'OAUTH2',
      authorizeUrl: 'https://airtable.com/oauth2/v1/authorize',
      tokenUrl: 'https://airtable.com/oauth2/v1/token',
      clientAuth: 'basic',
      scopes: scopesOf(tools),
    },
    pastedKey(
      'Personal access token',
      `Make a token at https://airtable.com/create/tokens for the bases that agents may use, with the scopes ${scopesOf(tools).join(', ')}.`,
    ),
  ],
  // Past five requests a second to a base, Airtable refuses every request for 30 seconds.
  pace: { units: 4, perMs: SECOND, atOnce: 4 },
  identify: identifyBy({ method: 'GET', path: '/meta/whoami' }, 'id'),
  tools,
});
