import { isUtf8 } from 'node:buffer';
import { z } from 'zod';
import { TollgateError } from '../../base/errors.ts';
import { defineTool, type Tool } from '../../engine/toolkit/tool.ts';
import { READS, UPDATES } from '../shared/tags.ts';
import { issueId, text } from './fields.ts';
import { fetchOne, mutate } from './graphql.ts';
import { objectTool, olderName } from './tool-kinds.ts';

export const UPLOADS = 'https://uploads.linear.app';
const ATTACHMENT = 'id title subtitle url';

const createAttachment = objectTool({
  slug: 'LINEAR_CREATE_ATTACHMENT',
  description:
    'Attach a link to an issue, such as a pull request or a document. The same URL again updates it.',
  keywords: 'add url pr reference ticket',
  tags: ['createHint', ...UPDATES],
  input: () =>
    z.strictObject({ issue_id: issueId, url: z.url(), title: text, subtitle: z.string().optional() }),
  result: [
    'attachment',
    { fields: ATTACHMENT, schema: () => z.looseObject({ id: z.string(), url: z.string() }) },
  ],
  run({ issue_id, ...rest }, app) {
    const input = { ...rest, issueId: issue_id };
    return mutate(
      app,
      'attachmentCreate',
      { input: ['AttachmentCreateInput!', input] },
      `attachment { ${ATTACHMENT} }`,
    );
  },
});

const downloadAttachment = defineTool({
  slug: 'LINEAR_GET_ATTACHMENT',
  description: 'Download a file that was uploaded to an issue. A link to any other site is not followed.',
  keywords: 'read open fetch screenshot log ticket',
  tags: READS,
  scopes: ['read'],
  input: () =>
    z
      .strictObject({
        upload_url: text.optional().describe("An address at uploads.linear.app, from an issue's text."),
        attachment_id: text.optional(),
        issue_id: text.optional().describe('Has no effect.'),
        file_name: text.optional().describe('The name to give it in the result.'),
      })
      .refine(({ upload_url, attachment_id }) => !upload_url !== !attachment_id, {
        path: ['upload_url'],
        error: 'or attachment_id must be given, and not both.',
      }),
  output: () =>
    z.looseObject({
      name: z.string().optional(),
      encoding: z.enum(['utf-8', 'base64']),
      content: z.string(),
    }),
  async run({ upload_url, attachment_id = '', file_name }, app) {
    const ownUrl = upload_url ?? String((await fetchOne(app, 'attachment', attachment_id, 'url')).url);
    // The API's own origin would be let through, and an address there can hold any query.
    if (URL.parse(ownUrl)?.origin !== UPLOADS) {
      throw new TollgateError(
        'invalid_arguments',
        `That is a link, not a file at ${UPLOADS}, so it was not fetched.`,
      );
    }
    const { body, headers } = await app({ method: 'GET', ownUrl, wantsBytes: true });
    const bytes = body as Buffer;
    const encoding = isUtf8(bytes) && !bytes.includes(0) ? 'utf-8' : 'base64';
    return {
      name: file_name,
      mimetype: headers['content-type'],
      encoding,
      content: bytes.toString(encoding),
    };
  },
});

export const attachmentTools: Tool[] = [
  createAttachment,
  downloadAttachment,
  olderName('LINEAR_CREATE_LINEAR_ATTACHMENT', createAttachment),
  olderName('LINEAR_GET_ATTACHMENTS', downloadAttachment),
];
