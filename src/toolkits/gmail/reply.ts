import { TollgateError } from '../../base/errors.ts';
import { path } from '../../engine/toolkit/path.ts';
import { type Letter, type Person, peopleOf } from './compose.ts';
import type { Mailbox } from './mailbox.ts';
import { headerOf } from './parts.ts';
import type { Message } from './read-message.ts';
import { sendAsAddresses } from './settings.ts';

/** Makes `letter` the answer to the last message of a thread. Its own recipients and subject come first. */
export async function asReply(
  mailbox: Mailbox,
  threadId: string,
  letter: Letter,
  toAll = false,
): Promise<Letter> {
  const { addressParser, decodeWords } = await import('postal-mime');
  const { payload, labelIds } = await lastMessageOf(mailbox, threadId);
  const header = (name: string): string => headerOf(payload, name) ?? '';
  const people = (name: string): Person[] => peopleOf(...addressParser(header(name)));

  // An answer to one's own message goes to those who got it.
  const author = labelIds?.includes('SENT') ? 'to' : header('reply-to') ? 'reply-to' : 'from';
  const to = letter.to ?? people(author);
  let cc = letter.cc ?? [];
  if (toAll) {
    const own = (await sendAsAddresses(mailbox)).map(({ sendAsEmail }) => sendAsEmail);
    const others = [...cc, ...people(author), ...people('to'), ...people('cc')];
    cc = eachOnce(others, [...own, ...to.map(({ address }) => address)]);
  }

  const subject = decodeWords(header('subject'));
  const inReplyTo = header('message-id') || undefined;
  const references = `${header('references') || header('in-reply-to')} ${inReplyTo ?? ''}`.trim();
  return {
    subject: /^re:/i.test(subject) ? subject : `Re: ${subject}`,
    ...letter,
    to,
    cc,
    inReplyTo,
    references,
    threadId,
  };
}

async function lastMessageOf(mailbox: Mailbox, threadId: string): Promise<Message> {
  const { messages = [] } = await mailbox<{ messages?: Message[] }>('GET', path`/threads/${threadId}`, {
    query: { format: 'metadata' },
  });
  const sent = messages.filter(({ labelIds }) => !labelIds?.includes('DRAFT'));
  const last = sent.findLast(({ labelIds }) => !labelIds?.includes('TRASH')) ?? sent.at(-1);
  if (last) return last;
  throw new TollgateError(
    'invalid_arguments',
    'That thread holds only drafts, so there is nothing to answer.',
    {
      param: 'thread_id',
    },
  );
}

function eachOnce(people: Person[], leftOut: string[]): Person[] {
  const seen = new Set(leftOut.map((address) => address.toLowerCase()));
  return people.filter(({ address }) => !seen.has(address.toLowerCase()) && seen.add(address.toLowerCase()));
}
