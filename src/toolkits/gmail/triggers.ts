import { z } from 'zod';
import type { ToolData } from '../../engine/toolkit/tool.ts';
import { defineTrigger, type Poll, type Trigger, type TriggerEvent } from '../../engine/toolkit/trigger.ts';
import { optionalText } from '../shared/google-client.ts';
import { arrivalsSince, type Cursor, startCursor } from './arrivals.ts';
import { MAIL_IDS } from './authorship.ts';
import { mailboxOf, READ, SEARCH_HELP, userId } from './mailbox.ts';
import { headerOf } from './parts.ts';
import { type Mail, mailSchema } from './read-message.ts';

async function poll(...args: Parameters<typeof arrivalsSince>): Promise<Poll<Cursor>> {
  const { mails, cursor } = await arrivalsSince(...args);
  return { events: mails.map(eventOf), cursor };
}

function eventOf(mail: Mail): TriggerEvent {
  const { id, labelIds, payload } = mail;
  const sentIds = MAIL_IDS.flatMap((name) => headerOf(payload, name) ?? []);
  const names = labelIds?.includes('DRAFT') ? [`draft:${id}`] : [id, ...sentIds];
  return { key: id, data: payloadOf(mail), changes: [names], text: sentIds[0] };
}

function payloadOf(mail: Mail): ToolData {
  const { id, sender, to, cc, bcc, subject, preview, payload } = mail;
  return {
    id,
    message_id: id,
    thread_id: mail.threadId,
    label_ids: mail.labelIds,
    sender,
    to,
    cc,
    subject,
    preview,
    recipients: [to, cc, bcc].filter(Boolean).join(', '),
    message_timestamp: mail.messageTimestamp,
    message_text: mail.messageText,
    attachment_list: mail.attachmentList,
    // Without the bodies, which repeat the text in base64 and would make many events too large to deliver.
    payload: { mimeType: payload?.mimeType, headers: payload?.headers },
  };
}

function payloadSchema(): z.ZodObject {
  const { sender, to, cc, subject, messageText, messageTimestamp, attachmentList } = mailSchema.shape;
  return z.looseObject({
    message_id: z.string(),
    thread_id: z.string(),
    sender,
    to,
    cc,
    subject,
    recipients: z.string(),
    message_text: messageText,
    message_timestamp: messageTimestamp,
    attachment_list: attachmentList,
    payload: z.looseObject({}).describe("The message's MIME type and headers."),
  });
}

const common = { query: optionalText(SEARCH_HELP), userId };

const newMessage = defineTrigger({
  slug: 'GMAIL_NEW_GMAIL_MESSAGE',
  description: 'A new email arrived: in the inbox, under a label, or matching a search.',
  scopes: [READ],
  config: () =>
    z.strictObject({
      labelIds: optionalText('One label, by id or name. Default: INBOX, unless there is a query.'),
      ...common,
    }),
  payload: payloadSchema,
  start: ({ userId, labelIds, query }, app, now) =>
    startCursor(mailboxOf(app, userId), labelIds ?? (query ? undefined : 'INBOX'), now),
  poll: ({ userId, query }, app, cursor, now) => poll(mailboxOf(app, userId), query, cursor, now),
});

const emailSent = defineTrigger({
  slug: 'GMAIL_EMAIL_SENT_TRIGGER',
  description: 'The account sent an email.',
  scopes: [READ],
  config: () => z.strictObject(common),
  payload: payloadSchema,
  start: ({ userId }, app, now) => startCursor(mailboxOf(app, userId), 'SENT', now),
  poll: ({ userId, query }, app, cursor, now) => poll(mailboxOf(app, userId), query, cursor, now),
});

export const triggers: Trigger[] = [newMessage, emailSent];
