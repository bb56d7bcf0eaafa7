import { lazily } from '../../engine/toolkit/schema.ts';
import { pastedKey } from '../builder/auth.ts';
import { flag, id, integer, optional, text } from '../builder/fields.ts';
import { identifyBy } from '../builder/replies.ts';
import { defineTool } from '../builder/tool.ts';
import { defineToolkit } from '../builder/toolkit.ts';
import { inList, inTask, inWorkspace, PERSON, taskTools } from './tasks.ts';

const NAMED = { id: String, name: String };

const archived = lazily(() => flag('List the archived ones instead.').optional());
const inSpace = lazily(() => ({ space_id: id("The space's id."), archived: archived() }));

const listWorkspaces = defineTool({
  slug: 'CLICKUP_GET_AUTHORIZED_TEAMS_WORKSPACES',
  description: 'List the ClickUp workspaces of the account, with their members.',
  keywords: 'teams users people ids',
  request: 'GET /team',
  output: { teams: [{ ...NAMED, members: [{ user: PERSON }] }] },
});

const listSpaces = defineTool({
  slug: 'CLICKUP_GET_SPACES',
  description: 'List the spaces of a ClickUp workspace.',
  keywords: 'projects departments',
  request: 'GET /team/{team_id}/space',
  input: () => ({ ...inWorkspace(), archived: archived() }),
  output: { spaces: [NAMED] },
});

const listFolders = defineTool({
  slug: 'CLICKUP_GET_FOLDERS',
  description: 'List the folders of a ClickUp space, with the lists in each.',
  keywords: 'projects boards',
  request: 'GET /space/{space_id}/folder',
  input: inSpace,
  output: { folders: [{ ...NAMED, lists: [NAMED] }] },
});

const listFolderlessLists = defineTool({
  slug: 'CLICKUP_GET_FOLDERLESS_LISTS',
  description: 'List the lists of a ClickUp space that are in no folder.',
  keywords: 'projects boards',
  request: 'GET /space/{space_id}/list',
  input: inSpace,
  output: { lists: [NAMED] },
});

const getList = defineTool({
  slug: 'CLICKUP_GET_LIST',
  description: 'Get a ClickUp list, with the statuses that its tasks can have.',
  keywords: 'board columns workflow',
  request: 'GET /list/{list_id}',
  input: inList,
  output: { ...NAMED, content: String, statuses: [{ status: String, type: String }] },
});

const listComments = defineTool({
  slug: 'CLICKUP_GET_TASK_COMMENTS',
  description: 'List the comments on a ClickUp task, newest first and 25 at a time.',
  keywords: 'discussion notes updates',
  request: 'GET /task/{task_id}/comment',
  input: () => ({
    ...inTask(),
    ...optional({
      start: id("For the next page, the last comment's date."),
      start_id: id("For the next page, the last comment's id."),
    }),
  }),
  output: {
    comments: [
      { id: String, comment_text: String, comment: Array, reply_count: Number, user: PERSON, date: String },
    ],
  },
});

const createComment = defineTool({
  slug: 'CLICKUP_CREATE_TASK_COMMENT',
  description: 'Comment on a ClickUp task.',
  keywords: 'note reply update add',
  request: 'POST /task/{task_id}/comment',
  input: () => ({
    ...inTask(),
    comment_text: text('The comment.'),
    assignee: integer('The id of a user who should resolve the comment.').optional(),
    notify_all: flag("Also notify the comment's own author.").default(false),
  }),
  // This reply gives the comment's id as a number, and every other reply gives it as text.
  result: (data) => ({ ...data, id: data.id?.toString() }),
  output: { id: String },
});

export default defineToolkit({
  slug: 'clickup',
  name: 'ClickUp',
  description: 'Tasks, lists, spaces and comments in ClickUp.',
  category: 'productivity',
  source: { name: "Written by hand for version 2 of ClickUp's API", date: '2026-12' },
  evidence: 'compiled',
  baseUrl: 'https://api.clickup.com/api/v2',
  auth: [
    {
      scheme: 'OAUTH2',
      authorizeUrl: 'https://app.clickup.com/api',
      tokenUrl: 'https://api.clickup.com/api/v2/oauth/token',
      scopes: [],
    },
    pastedKey(
      'API token',
      'Copy your token from https://app.clickup.com/settings/apps. It starts with "pk_".',
      { name: 'authorization' },
    ),
  ],
  identify: identifyBy({ method: 'GET', path: '/user' }, 'user', 'email'),
  tools: [
    ...taskTools,
    listComments,
    createComment,
    listWorkspaces,
    listSpaces,
    listFolders,
    listFolderlessLists,
    getList,
  ],
});
