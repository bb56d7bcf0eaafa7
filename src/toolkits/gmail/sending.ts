import type { Email } from 'postal-mime';
import { z } from 'zod';
import { path } from '../../engine/toolkit/path.ts';
import { defineTool, type Tool, type ToolData } from '../../engine/toolkit/tool.ts';
import { withResponseData } from '../shared/google-client.ts';
import { view } from '../shared/views.ts';
import {
  addresses,
  body,
  encodeToSend,
  type Letter,
  letterFields,
  letterFrom,
  type Person,
  peopleIn,
  peopleOf,
  reattach,
  subject,
} from './compose.ts';
import { type Mailbox, mailboxOf, messageId, READ, SEND, threadId, userId } from './mailbox.ts';
import { parseRaw } from './read-message.ts';
import { asReply } from './reply.ts';

/** The result of a tool that answers with a message's ids and labels. */
export const messageReceipt = {
  output: () =>
    z.looseObject({ id: z.string(), threadId: z.string(), labelIds: z.array(z.string()).optional() }),
  forAgent: view(['id', 'threadId', 'labelIds']),
};

async function send(mailbox: Mailbox, letter: Letter): Promise<ToolData> {
  return withResponseData(await mailbox('POST', '/messages/send', { body: await encodeToSend(letter) }));
}

const sendEmail = defineTool({
  slug: 'GMAIL_SEND_EMAIL',
  description:
    'Send a new email at once, as text or HTML, with optional attachments. To answer an email, use GMAIL_REPLY_TO_THREAD.',
  keywords: 'write compose mail message note tell notify let know contact someone attach file cc',
  tags: ['createHint', 'openWorldHint'],
  scopes: [SEND],
  input: () => z.strictObject({ ...letterFields, subject, body, user_id: userId }),
  run: async (args, app) => send(mailboxOf(app, args.user_id), await letterFrom(args)),
  ...messageReceipt,
});

const replyToThread = defineTool({
  slug: 'GMAIL_REPLY_TO_THREAD',
  description:
    'Send a reply to the last email of a conversation, in the same thread. It goes to the sender unless recipients are given.',
  keywords: 'answer respond write back get back follow up reply all mail message',
  tags: ['createHint', 'openWorldHint'],
  scopes: [READ, SEND],
  input: () =>
    z.strictObject({
      thread_id: threadId,
      message_body: body,
      reply_all: z.boolean().default(false).describe('Copy everyone else who got the last message.'),
      ...letterFields,
      user_id: userId,
    }),
  async run(args, app) {
    const mailbox = mailboxOf(app, args.user_id);
    const letter = await letterFrom({ ...args, body: args.message_body });
    return send(mailbox, await asReply(mailbox, args.thread_id, letter, args.reply_all));
  },
  ...messageReceipt,
});

const forwardMessage = defineTool({
  slug: 'GMAIL_FORWARD_MESSAGE',
  description: 'Forward an email to other people, with its attachments and an optional note above it.',
  keywords: 'fwd pass on along share send copy mail colleague',
  tags: ['createHint', 'openWorldHint'],
  scopes: [READ, SEND],
  input: () =>
    z.strictObject({
      message_id: messageId,
      recipients: addresses.min(1),
      cc: addresses.optional(),
      bcc: addresses.optional(),
      additional_text: z.string().default('').describe('Plain text.'),
      user_id: userId,
    }),
  async run(args, app) {
    const mailbox = mailboxOf(app, args.user_id);
    const recipients = {
      to: await peopleIn('recipients', args.recipients),
      cc: await peopleIn('cc', args.cc),
      bcc: await peopleIn('bcc', args.bcc),
    };
    const original = await parseRaw(
      await mailbox('GET', path`/messages/${args.message_id}`, { query: { format: 'raw' } }),
    );
    return send(mailbox, { ...recipients, ...forwarded(original, args.additional_text) });
  },
  ...messageReceipt,
});

function forwarded(
  { from, to = [], cc = [], subject = '', text, html, ...rest }: Email,
  note: string,
): Letter {
  const named = (people: Person[]): string =>
    people.map(({ name, address }) => (name ? `${name} <${address}>` : address)).join(', ');
  const heading = Object.entries({
    From: named(peopleOf(from)),
    Date: rest.headers.find(({ key }) => key === 'date')?.value,
    Subject: subject,
    To: named(peopleOf(...to)),
    Cc: named(peopleOf(...cc)),
  }).flatMap(([name, value]) => (value ? `${name}: ${value}` : []));
  const intro = [note, '', '---------- Forwarded message ----------', ...heading, '', '']
    .join('\n')
    .trimStart();
  const introAsHtml = intro.replace(/[&<>]/g, (mark) => `&#${mark.charCodeAt(0)};`).replaceAll('\n', '<br>');
  return {
    subject: /^fwd?:/i.test(subject) ? subject : `Fwd: ${subject}`,
    text: html && !text ? undefined : intro + (text ?? ''),
    html: html && `<div>${introAsHtml}</div>${html}`,
    attachments: rest.attachments.map(reattach),
    references: rest.messageId,
  };
}

export const sendingTools: Tool[] = [sendEmail, replyToThread, forwardMessage];
