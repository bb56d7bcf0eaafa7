import { fileArgument } from '../../engine/toolkit/file.ts';
import type { Tool } from '../../engine/toolkit/tool.ts';
import { choice } from '../builder/fields.ts';
import { textOrBase64 } from '../builder/replies.ts';
import { defineTool } from '../builder/tool.ts';
import { autorename, dropboxPath, ENTRY } from './browsing.ts';

/** The body is the file, so the arguments go in a header, where only ASCII is safe. */
function argumentHeader(args: object): Record<string, string> {
  const escaped = (unit: string): string => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return { 'dropbox-api-arg': JSON.stringify(args).replace(/[^ -~]/g, escaped) };
}

const read = defineTool({
  slug: 'DROPBOX_READ_FILE',
  description: 'Get the contents of a Dropbox file: as text if it is text, or else as base64.',
  keywords: 'download open document fetch',
  effect: 'read',
  scopes: ['files.content.read'],
  request: 'POST https://content.dropboxapi.com/2/files/download',
  input: () => ({ path: dropboxPath('The file, such as /Notes/plan.txt.') }),
  headers: argumentHeader,
  wantsBytes: true,
  readReply({ body }) {
    const bytes = body as Buffer;
    const { content, encoding } = textOrBase64(bytes);
    return { size: bytes.length, content, encoding };
  },
  result: (file, _reply, { path }) => ({ path, ...file }),
  output: { path: String, size: Number, content: String, encoding: String },
});

const upload = defineTool({
  slug: 'DROPBOX_UPLOAD_FILE',
  description: 'Save a file to Dropbox.',
  keywords: 'write store put create document back up',
  scopes: ['files.content.write'],
  request: 'POST https://content.dropboxapi.com/2/files/upload',
  // With mode "overwrite", an upload replaces a file.
  effect: 'any',
  input: () => ({
    path: dropboxPath("Where to save it, with the file's name."),
    content: fileArgument.describe('The file.'),
    mode: choice(['add', 'overwrite'], 'Default: add, which never replaces a file.').optional(),
    autorename: autorename(),
  }),
  headers: ({ content: _content, ...args }) => ({
    ...argumentHeader(args),
    'content-type': 'application/octet-stream',
  }),
  body: ({ content }) => content,
  output: ENTRY,
});

export const contentTools: Tool[] = [read, upload];
