import { SECOND } from '../../base/clock.ts';
import { scopesOf } from '../builder/auth.ts';
import { choice, flag, group, optional, text } from '../builder/fields.ts';
import { identifyBy } from '../builder/replies.ts';
import { defineTool } from '../builder/tool.ts';
import { defineToolkit } from '../builder/toolkit.ts';
import { autorename, browsingTools, dropboxPath, ENTRY } from './browsing.ts';
import { contentTools } from './contents.ts';

const WRITE = ['files.content.write'];
const LINK = { url: String, name: String, path_lower: String, expires: String };

const createFolder = defineTool({
  slug: 'DROPBOX_CREATE_FOLDER',
  description: 'Make a folder in Dropbox.',
  keywords: 'new directory mkdir',
  scopes: WRITE,
  request: 'POST /files/create_folder_v2',
  input: () => ({ path: dropboxPath('The new folder.'), autorename: autorename() }),
  output: { metadata: ENTRY },
});

const move = defineTool({
  slug: 'DROPBOX_MOVE_FILE_OR_FOLDER',
  description: 'Move or rename a Dropbox file or folder.',
  keywords: 'organize relocate',
  scopes: WRITE,
  request: 'POST /files/move_v2',
  effect: 'update',
  input: () => ({
    from_path: dropboxPath('What to move.'),
    to_path: dropboxPath('Its new path, with its name.'),
    autorename: autorename(),
  }),
  output: { metadata: ENTRY },
});

const remove = defineTool({
  slug: 'DROPBOX_DELETE_FILE_OR_FOLDER',
  description: 'Delete a Dropbox file, or a folder and all that is in it.',
  keywords: 'remove trash',
  scopes: WRITE,
  request: 'POST /files/delete_v2',
  effect: 'delete',
  input: () => ({ path: dropboxPath('What to delete.') }),
  output: { metadata: ENTRY },
});

const share = defineTool({
  slug: 'DROPBOX_CREATE_SHARED_LINK',
  description:
    'Make a link to a Dropbox file or folder. It fails if there is one already: see DROPBOX_LIST_SHARED_LINKS.',
  keywords: 'share url public send',
  scopes: ['sharing.write'],
  request: 'POST /sharing/create_shared_link_with_settings',
  input: () => ({
    path: dropboxPath('What to share.'),
    settings: group(
      'Limits on the link.',
      optional({
        audience: choice(['public', 'team', 'no_one'], 'Who can use it. Usually anyone, by default.'),
        expires: text('When it stops working, such as 2026-01-31T09:00:00Z.'),
        allow_download: flag('Whether people can download it.'),
      }),
    ).optional(),
  }),
  output: LINK,
});

const listLinks = defineTool({
  slug: 'DROPBOX_LIST_SHARED_LINKS',
  description: 'List the links to Dropbox files and folders that exist.',
  keywords: 'shares urls public',
  scopes: ['sharing.read'],
  request: 'POST /sharing/list_shared_links',
  effect: 'read',
  input: () =>
    optional({
      path: dropboxPath('Only links that reach this.'),
      direct_only: flag('Leave out links to its parent folders.'),
      cursor: text("The last result's cursor."),
    }),
  output: { links: [LINK], has_more: Boolean, cursor: String },
});

const tools = [...browsingTools, ...contentTools, createFolder, move, remove, share, listLinks];
const scopes = ['account_info.read', ...scopesOf(tools)];

export default defineToolkit({
  slug: 'dropbox',
  name: 'Dropbox',
  description: 'Find, read, save, move and share files in Dropbox.',
  category: 'file management & storage',
  source: { name: "Written by hand from Dropbox's SDK, dropbox 10.34.0", date: '2026-12' },
  evidence: 'compiled',
  baseUrl: 'https://api.dropboxapi.com/2',
  otherOrigins: ['https://content.dropboxapi.com'],
  auth: [
    {
      scheme: 'OAUTH2',
      authorizeUrl: 'https://www.dropbox.com/oauth2/authorize',
      tokenUrl: 'https://api.dropboxapi.com/oauth2/token',
      authorizeParams: { token_access_type: 'offline' },
      scopes,
      revocation: { url: 'https://api.dropboxapi.com/2/auth/token/revoke', style: 'bearer' },
    },
    {
      scheme: 'BEARER_TOKEN',
      directions: `Make an app at https://www.dropbox.com/developers/apps with the permissions ${scopes.join(', ')}, and generate an access token. It lasts four hours; OAuth stays connected.`,
    },
  ],
  // Dropbox refuses writes that overlap, with too_many_write_operations.
  pace: { units: 20, perMs: SECOND, atOnce: 1 },
  identify: identifyBy({ method: 'POST', path: '/users/get_current_account' }, 'email'),
  tools,
});
