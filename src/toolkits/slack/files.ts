import { z } from 'zod';
import { TollgateError } from '../../base/errors.ts';
import { fileArgument, withoutLargeFile } from '../../engine/toolkit/file.ts';
import type { Tool, ToolData } from '../../engine/toolkit/tool.ts';
import { textOrBase64 } from '../builder/replies.ts';
import { nested, view } from '../builder/views.ts';
import { call } from './api.ts';
import { defineTool } from './define-tool.ts';
import {
  channel,
  count,
  cursor,
  flag,
  moment,
  names,
  numberedPaging,
  person,
  teamId,
  text,
  threadTs,
  unused,
} from './fields.ts';
import { destinationOf, openConversation } from './names.ts';
import { inConversations } from './reach.ts';
import { fileSchema, replySchema } from './schemas.ts';
import { fieldView, fileView } from './views.ts';

const createCanvas = defineTool({
  slug: 'SLACK_CREATE_CANVAS',
  description: 'Create a canvas, which is a document inside Slack, from Markdown.',
  keywords: 'make new write notes doc page',
  examples: 'write a canvas; make a canvas for the channel',
  scopes: ['canvases:write'],
  request: 'POST /canvases.create',
  input: () => ({
    title: text.optional().describe('The title that people see.'),
    document_content: z
      .strictObject({ type: z.literal('markdown').default('markdown'), markdown: z.string() })
      .optional()
      .describe('Its content, as in {"markdown": "# Plan"}.'),
    channel_id: channel.optional().describe('A channel to add it to as a tab. Free plans need one.'),
  }),
  reach: ({ channel_id }, app) => inConversations(app, channel_id),
  output: () => replySchema({ canvas_id: z.string() }),
});

interface FileInfo {
  file: { is_external?: boolean; url_private?: string; url_private_download?: string };
}

const file = text.describe("The file's id.");
const fileAndComments = {
  file,
  cursor,
  limit: z.int().min(1).optional().describe('The most comments to return.'),
  ...numberedPaging,
};

const uploadFile = defineTool({
  slug: 'SLACK_UPLOAD_OR_CREATE_A_FILE_IN_SLACK',
  description:
    'Upload a file or a text snippet and share it in channels, in a thread or with a person. Without channels it stays private.',
  keywords: 'attach send post attachment document image screenshot pdf csv report log code',
  examples:
    'upload a file to the channel; share a pdf in the channel; post a screenshot; send a file; ' +
    'share a code snippet; send the spreadsheet or report file to the channel; ' +
    'drop the log file in the channel; attach an image',
  effect: 'create',
  scopes: ['files:write'],
  input: () =>
    z
      .strictObject({
        channels: names.optional().describe('Channel names or ids, or @names or emails of people.'),
        content: text.optional().describe('The text of a snippet.'),
        file: fileArgument.optional().describe('Instead of content: any file.'),
        filename: text.optional().describe('Such as "report.csv".'),
        filetype: text.optional().describe("A snippet's syntax, such as python or csv."),
        title: text.optional().describe('The title that people see.'),
        initial_comment: text.optional().describe('A message to go with it.'),
        thread_ts: threadTs
          .optional()
          .describe("To share it in a thread: the ts of the thread's first message."),
        token: unused,
      })
      .refine(({ content, file }) => !content !== !file, 'must have either content or file.')
      .refine(({ thread_ts, channels }) => !thread_ts || channels?.length === 1, {
        path: ['thread_ts'],
        error: 'needs exactly one channel in channels.',
      }),
  async resolve({ channels = [], ...args }, app) {
    const destinations = [];
    for (const written of channels) destinations.push(await destinationOf(app, written));
    return { ...args, destinations };
  },
  reach: ({ destinations }, app) =>
    inConversations(
      app,
      destinations.map(({ id }) => id),
    ),
  output: () => replySchema({ file: fileSchema, files: z.array(fileSchema) }),
  async run({ destinations, content = '', file, filetype, title, initial_comment, thread_ts, ...args }, app) {
    const ids = [];
    for (const to of destinations) ids.push(await openConversation(app, to));
    const body = new Blob([file ?? content], { type: 'application/octet-stream' });
    const filename = args.filename ?? file?.name ?? 'snippet.txt';

    const { upload_url, file_id } = await call(app, 'files.getUploadURLExternal', {
      filename,
      length: body.size,
      snippet_type: file ? undefined : filetype,
    });
    await app({ method: 'POST', ownUrl: String(upload_url), body });
    const shared = await call<{ files: ToolData[] }>(app, 'files.completeUploadExternal', {
      files: [{ id: file_id, title: title ?? filename }],
      ...(ids.length > 1 ? { channels: ids.join(',') } : { channel_id: ids[0] }),
      initial_comment,
      thread_ts,
    });
    return { ...shared, file: shared.files[0] };
  },
  forAgent: fieldView('file', fileView),
});

const downloadFile = defineTool({
  slug: 'SLACK_DOWNLOAD_SLACK_FILE',
  description: 'Read the content of a shared file: text as it is, and anything else as base64.',
  keywords: 'open get fetch save attachment snippet document csv log',
  examples: 'download the file that was shared; read a file from the channel',
  effect: 'read',
  scopes: ['files:read'],
  input: () => fileAndComments,
  output: () => replySchema({ file: fileSchema, encoding: z.enum(['text', 'base64']), content: z.string() }),
  async run(args, app) {
    const info = await call<FileInfo>(app, 'files.info', args);
    const { is_external, url_private, url_private_download: ownUrl = url_private } = info.file;
    if (is_external || !ownUrl) {
      const where = url_private
        ? `It is a link to ${url_private}`
        : "It was deleted, or is past the plan's limit.";
      throw new TollgateError('app_error', `Slack does not hold the content of this file. ${where}`);
    }
    const bytes = (await app({ method: 'GET', ownUrl, wantsBytes: true })).body as Buffer;
    return { ...info, ...textOrBase64(bytes) };
  },
  forAgent(data) {
    const { file, ...content } = view(['encoding', 'content'], { file: nested(fileView) })(data);
    return { file, ...withoutLargeFile(content) };
  },
});

const getFile = defineTool({
  slug: 'SLACK_RETRIEVE_DETAILED_INFORMATION_ABOUT_A_FILE',
  description: "Get a file's name, type, size, link, uploader and the channels that it is shared in.",
  keywords: 'show info details metadata attachment',
  examples: 'who uploaded this file; get the size and link of a shared file',
  effect: 'read',
  scopes: ['files:read'],
  request: 'POST /files.info',
  input: () => fileAndComments,
  output: () => replySchema({ file: fileSchema }),
  forAgent: fieldView('file', fileView),
});

const listFiles = defineTool({
  slug: 'SLACK_LIST_FILES_WITH_FILTERS_IN_SLACK',
  description: 'List shared files, by channel, uploader, type or time.',
  keywords: 'show browse recent uploads uploaded attachments documents images pdfs',
  examples: 'what files were shared in the channel; list uploaded files',
  effect: 'read',
  scopes: ['files:read'],
  request: 'POST /files.list',
  input: () => ({
    channel: channel.optional(),
    user: person.optional(),
    types: text
      .optional()
      .describe('Any of snippets, images, pdfs, zips, gdocs and canvas, separated by commas.'),
    ts_from: moment('Only after this.').optional(),
    ts_to: moment('Only before this.').optional(),
    page: count.optional().describe('Default: 1.'),
    count: count.optional().describe('Results on a page. Default: 100.'),
    show_files_hidden_by_limit: flag.describe("Include files that are past a free plan's limit."),
    ...teamId,
  }),
  output: () =>
    replySchema({ files: z.array(fileSchema), paging: z.looseObject({ page: z.int(), pages: z.int() }) }),
  forAgent: view(['paging'], { files: nested(fileView) }),
});

const deleteFile = defineTool({
  slug: 'SLACK_DELETE_FILE',
  description: 'Delete a file from everywhere that it was shared, for good.',
  keywords: 'remove erase upload attachment',
  examples: 'delete the file I uploaded; remove a shared file from the channel',
  effect: 'delete',
  scopes: ['files:write'],
  request: 'POST /files.delete',
  input: () => ({ file, team_id: unused }),
  reach: ({ file }) => ({ documents: [file] }),
  output: replySchema,
});

export const fileTools: Tool[] = [uploadFile, downloadFile, getFile, listFiles, deleteFile, createCanvas];
