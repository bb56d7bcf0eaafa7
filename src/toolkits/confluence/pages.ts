import { z } from 'zod';
import { lazily } from '../../engine/toolkit/schema.ts';
import type { Tool, ToolData } from '../../engine/toolkit/tool.ts';
import { choice, group, id, integer, optional, pageSize, text } from '../builder/fields.ts';
import { DONE } from '../builder/outline.ts';
import { at, parameterOf } from '../builder/replies.ts';
import { defineTool } from '../builder/tool.ts';

export const paging = lazily(() =>
  optional({ limit: pageSize(250), cursor: text("The last result's next_cursor.") }),
);

export function withNextCursor(data: ToolData): ToolData {
  return { ...data, next_cursor: parameterOf(at(data, '_links', 'next'), 'cursor') };
}

const READ = ['read:page:confluence'];
const WRITE = ['write:page:confluence'];

const PAGE = {
  id: String,
  title: String,
  status: String,
  spaceId: String,
  parentId: String,
  version: { number: Number, createdAt: String },
  _links: { base: String, webui: String },
};

const inPage = lazily(() => ({ id: id("The page's id.") }));

const storage = lazily(() =>
  group('The content.', {
    value: z.string().describe("XHTML in Confluence's storage format, such as <p>Hello</p>. Not Markdown."),
    representation: choice(['storage'], 'The format.').default('storage'),
  }),
);

const list = defineTool({
  slug: 'CONFLUENCE_GET_PAGES',
  description: 'List Confluence pages, in one space or all.',
  keywords: 'wiki docs recent browse',
  scopes: READ,
  request: 'GET /api/v2/pages',
  input: () => ({
    ...optional({
      spaceId: id('Only this space, by its numeric id.'),
      title: text('Only pages with exactly this title.'),
      sort: choice(
        ['title', 'created-date', '-created-date', 'modified-date', '-modified-date'],
        'A minus puts the newest first.',
      ),
    }),
    ...paging(),
  }),
  query: ({ spaceId, ...rest }) => ({ ...rest, 'space-id': spaceId }),
  result: withNextCursor,
  output: { results: [PAGE], next_cursor: String },
});

const get = defineTool({
  slug: 'CONFLUENCE_GET_PAGE_BY_ID',
  description: 'Read a Confluence page, with its content and its version number.',
  keywords: 'wiki doc open article',
  scopes: READ,
  request: 'GET /api/v2/pages/{id}',
  input: inPage,
  query: () => ({ 'body-format': 'storage' }),
  output: { ...PAGE, body: { storage: { value: String } } },
});

const listChildren = defineTool({
  slug: 'CONFLUENCE_GET_CHILD_PAGES',
  description: 'List what lies directly under a Confluence page.',
  keywords: 'wiki subpages tree hierarchy',
  scopes: ['read:hierarchical-content:confluence'],
  request: 'GET /api/v2/pages/{id}/direct-children',
  input: () => ({ ...inPage(), ...paging() }),
  result: withNextCursor,
  output: { results: [{ id: String, type: String, title: String }], next_cursor: String },
});

const create = defineTool({
  slug: 'CONFLUENCE_CREATE_PAGE',
  description: 'Publish a new Confluence page. Its title must be unique in the space.',
  keywords: 'wiki doc write add article notes',
  scopes: WRITE,
  request: 'POST /api/v2/pages',
  input: () => ({
    spaceId: id("The space's numeric id, from CONFLUENCE_GET_SPACES."),
    title: text("The page's title."),
    body: group('The page.', { storage: storage() }),
    parentId: id("The page to put it under. Default: the space's home page.").optional(),
  }),
  output: PAGE,
});

const update = defineTool({
  slug: 'CONFLUENCE_UPDATE_PAGE',
  description: 'Replace the title and the whole content of a Confluence page. Read it first.',
  keywords: 'wiki doc edit rewrite rename',
  scopes: WRITE,
  request: 'PUT /api/v2/pages/{id}',
  input: () => ({
    ...inPage(),
    title: text('The title, changed or not.'),
    body: storage(),
    version: group("Guards against overwriting someone else's edit.", {
      number: integer('The current version number plus one.'),
      message: text('What changed.').optional(),
    }),
  }),
  // The API wants the id in the body as well as in the path.
  body: (page, { id }) => ({ ...page, id, status: 'current' }),
  output: PAGE,
});

const remove = defineTool({
  slug: 'CONFLUENCE_DELETE_PAGE',
  description: 'Move a Confluence page to the trash.',
  keywords: 'wiki doc remove',
  scopes: ['delete:page:confluence'],
  request: 'DELETE /api/v2/pages/{id}',
  input: inPage,
  output: DONE,
});

const comment = defineTool({
  slug: 'CONFLUENCE_CREATE_FOOTER_COMMENT',
  description: 'Comment at the foot of a Confluence page.',
  keywords: 'wiki feedback note reply',
  scopes: ['write:comment:confluence'],
  request: 'POST /api/v2/footer-comments',
  input: () => ({ pageId: inPage().id, body: storage() }),
  output: { id: String, pageId: String, _links: PAGE._links },
});

export const pageTools: Tool[] = [list, get, listChildren, create, update, remove, comment];
