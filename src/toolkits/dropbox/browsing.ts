import { z } from 'zod';
import { lazily } from '../../engine/toolkit/schema.ts';
import type { Tool } from '../../engine/toolkit/tool.ts';
import { flag, group, optional, pageSize, text, texts } from '../builder/fields.ts';
import { defineTool } from '../builder/tool.ts';

export const ENTRY = {
  '.tag': String,
  id: String,
  name: String,
  path_display: String,
  size: Number,
  server_modified: String,
};

/** Dropbox wants a slash at the start and none at the end, and calls the root "". */
export function dropboxPath(description: string): z.ZodType<string, string> {
  return z
    .string()
    .transform((path) =>
      /^(id|rev|ns):/.test(path)
        ? path
        : path
            .split('/')
            .filter(Boolean)
            .map((name) => `/${name}`)
            .join(''),
    )
    .describe(description);
}

export function autorename(): z.ZodOptional<z.ZodBoolean> {
  return flag('If the name is taken, choose another instead of failing.').optional();
}

const READ = ['files.metadata.read'];
const MORE = { has_more: Boolean, cursor: String };
const ENTRIES = { entries: [ENTRY], ...MORE };
const MATCHES = { matches: [{ metadata: { metadata: ENTRY } }], ...MORE };

const nextPage = lazily(() => ({ cursor: text("The last result's cursor.") }));

const list = defineTool({
  slug: 'DROPBOX_LIST_FILES_IN_FOLDER',
  description:
    'List the files and folders in a Dropbox folder. If has_more, go on with DROPBOX_LIST_FOLDER_CONTINUE.',
  keywords: 'browse directory contents documents',
  scopes: READ,
  request: 'POST /files/list_folder',
  effect: 'read',
  input: () => ({
    path: dropboxPath('The folder. Default: the root.').default(''),
    limit: pageSize(2000).default(100),
    recursive: flag('Include what is in its subfolders.').optional(),
  }),
  output: ENTRIES,
});

const listMore = defineTool({
  slug: 'DROPBOX_LIST_FOLDER_CONTINUE',
  description: "Get the next page of a Dropbox folder's listing.",
  keywords: 'more cursor',
  scopes: READ,
  request: 'POST /files/list_folder/continue',
  effect: 'read',
  input: nextPage,
  output: ENTRIES,
});

const search = defineTool({
  slug: 'DROPBOX_SEARCH_FILE_OR_FOLDER',
  description: 'Search Dropbox by name or content. If has_more, go on with DROPBOX_SEARCH_CONTINUE.',
  keywords: 'find locate document look for',
  scopes: READ,
  request: 'POST /files/search_v2',
  effect: 'read',
  input: () => ({
    query: text('What to search for.'),
    options: group(
      'Narrows the search.',
      optional({
        path: dropboxPath('Only in this folder.'),
        max_results: pageSize(1000),
        filename_only: flag('Match names, not contents.'),
        file_extensions: texts('Only these, such as pdf.'),
      }),
    ).optional(),
  }),
  output: MATCHES,
});

const searchMore = defineTool({
  slug: 'DROPBOX_SEARCH_CONTINUE',
  description: 'Get the next page of a Dropbox search.',
  keywords: 'more cursor',
  scopes: READ,
  request: 'POST /files/search/continue_v2',
  effect: 'read',
  input: nextPage,
  output: MATCHES,
});

const getMetadata = defineTool({
  slug: 'DROPBOX_GET_METADATA',
  description: 'Get the size, date and id of a Dropbox file or folder.',
  keywords: 'info details exists modified',
  scopes: READ,
  request: 'POST /files/get_metadata',
  effect: 'read',
  input: () => ({ path: dropboxPath('The file or folder.') }),
  output: ENTRY,
});

export const browsingTools: Tool[] = [list, listMore, search, searchMore, getMetadata];
