import { isUtf8 } from 'node:buffer';
import { htmlAsText } from '../../engine/toolkit/html-text.ts';
import { path } from '../../engine/toolkit/path.ts';
import type { Mailbox } from './mailbox.ts';

/** ISO-2022 text is also valid UTF-8. This byte, with which it switches scripts, tells the two apart. */
const ESCAPE = 0x1b;
/** Anyone can send mail, and the parser's time grows with the square of the tags that are left open. */
const MAX_TAGS = 30_000;
const ENCLOSED = 'message/rfc822';

/** One node of a message's MIME tree, as Gmail gives it. */
export type Part = {
  mimeType?: string;
  filename?: string;
  headers?: { name: string; value: string }[];
  body?: { data?: string; attachmentId?: string; size?: number };
  parts?: Part[];
};

export function headerOf(part: Part | undefined, name: string): string | undefined {
  return part?.headers?.find((header) => header.name.toLowerCase() === name)?.value;
}

function isAttachment(part: Part): boolean {
  if (part.filename || /^attachment/i.test(dispositionOf(part))) return true;
  return (
    Boolean(part.body?.attachmentId ?? part.body?.data) && !isTextPart(part) && typeOf(part) !== ENCLOSED
  );
}

const typeOf = ({ mimeType = '' }: Part): string => mimeType.toLowerCase();
const dispositionOf = (part: Part): string => headerOf(part, 'content-disposition') ?? '';
const isCalendar = (part: Part): boolean => typeOf(part) === 'text/calendar';

/** A bounce gives its reason as message/delivery-status. */
function isTextPart(part: Part): boolean {
  return /^text\/|^message\/.*(status|notification|report)$/.test(typeOf(part)) && !part.parts?.length;
}

export function attachmentsIn(part: Part): Part[] {
  const inner = (part.parts ?? []).flatMap(attachmentsIn);
  return isAttachment(part) ? [part, ...inner] : inner;
}

function calendarsIn(part: Part): Part[] {
  return isCalendar(part) ? [part] : (part.parts ?? []).flatMap(calendarsIn);
}

/** All that a mail program would show of a message. */
export async function messageTextOf(mailbox: Mailbox, id: string, payload: Part): Promise<string> {
  async function read(part: Part): Promise<string> {
    const text = await decode(await bytesOf(mailbox, id, part), part);
    if (isCalendar(part)) return invitationAsText(text);
    return typeOf(part).endsWith('html') ? htmlAsText(clipped(text)) : tidy(text);
  }

  async function shown(part: Part): Promise<string> {
    const isEnclosed = typeOf(part) === ENCLOSED;
    if (isEnclosed && !part.parts?.length) return enclosedText(await bytesOf(mailbox, id, part));
    // An attachment that has no id cannot be fetched later, so its text is shown with the body.
    const isInline = !isAttachment(part) || /^inline/i.test(dispositionOf(part)) || !part.body?.attachmentId;
    if (isTextPart(part)) return isInline && !isCalendar(part) ? read(part) : '';
    const texts: string[] = [];
    for (const inner of part.parts ?? []) texts.push(await shown(inner));
    // Alternatives run from the plainest to the richest.
    if (typeOf(part) === 'multipart/alternative') return texts.reduce(chooseAlternative, '');
    const heading =
      isEnclosed && (await headingOf((name) => headerOf(part.parts?.[0], name) ?? headerOf(part, name)));
    return [heading, ...texts].filter(Boolean).join('\n\n');
  }

  const texts = [await shown(payload)];
  // Some senders mark the body itself as a file.
  const body = !texts[0] && attachmentsIn(payload).find((part) => /^text\/(plain|html)$/.test(typeOf(part)));
  // An invitation comes twice, as an alternative and as a file, so only the first calendar part is read.
  for (const part of [body, calendarsIn(payload)[0]]) if (part) texts.push(await read(part));
  return texts.filter(Boolean).join('\n\n');
}

const tidy = (text: string): string => text.replaceAll('\r\n', '\n').trimEnd();

/** A forwarded message that Gmail has not taken apart. */
async function enclosedText(source: Buffer): Promise<string> {
  const { default: PostalMime } = await import('postal-mime');
  const { headers, text = '', html = '' } = await PostalMime.parse(source);
  const heading = await headingOf((name) => headers.find(({ key }) => key === name)?.value);
  return `${heading}\n\n${chooseAlternative(tidy(text), await htmlAsText(clipped(html)))}`;
}

async function headingOf(header: (name: string) => string | undefined): Promise<string> {
  const { decodeWords } = await import('postal-mime');
  const lines = ['From', 'Date', 'Subject', 'To', 'Cc'].flatMap((name) => {
    const value = header(name.toLowerCase());
    return value ? `${name}: ${decodeWords(value)}` : [];
  });
  return ['[Forwarded message]', ...lines].join('\n');
}

/** Gmail stores a long body as an attachment, which takes another request. */
async function bytesOf(mailbox: Mailbox, id: string, { body = {} }: Part): Promise<Buffer> {
  if (body.attachmentId) return fetchAttachment(mailbox, id, body.attachmentId);
  return Buffer.from(body.data ?? '', 'base64url');
}

export async function fetchAttachment(mailbox: Mailbox, id: string, attachmentId: string): Promise<Buffer> {
  const route = path`/messages/${id}/attachments/${attachmentId}`;
  const { data = '' } = await mailbox<{ data?: string }>('GET', route);
  return Buffer.from(data, 'base64url');
}

/** Gmail turns most bodies into UTF-8, yet leaves the header that names their old charset. */
async function decode(bytes: Buffer, part: Part): Promise<string> {
  if (isUtf8(bytes) && !bytes.includes(ESCAPE)) return bytes.toString();
  const { decodeBuffer } = await import('encoding-sniffer');
  const charset = /charset="?([\w.:-]+)/i.exec(headerOf(part, 'content-type') ?? '')?.[1];
  return decodeBuffer(bytes, { transportLayerEncodingLabel: charset });
}

function clipped(html: string): string {
  const [excess] = html.matchAll(/</g).drop(MAX_TAGS);
  return excess ? `${html.slice(0, excess.index)}<p>[The rest of this message is too long to show.]` : html;
}

/** Fewer words than this make a notice such as "This message needs an HTML mail reader", and not a message. */
const NOTICE_WORDS = 25;

function wordsOf(text: string): Set<string> {
  return new Set(text.toLowerCase().match(/[\p{L}\p{N}]+/gu));
}

/**
 * Chooses between two versions of one message, such as plain text and HTML. People see the richer version, and senders
 * often leave the plainer a stub. So the plainer is used only if it has every word of the richer, and is appended if
 * it has many other words.
 */
function chooseAlternative(plainer: string, richer: string): string {
  const [plain, rich] = [wordsOf(plainer), wordsOf(richer)];
  if (plainer && rich.isSubsetOf(plain)) return plainer;
  const saysMuchElse = plain.difference(rich).size >= Math.max(NOTICE_WORDS, plain.size / 2);
  return saysMuchElse ? `${richer}\n\n[The plain-text version differs:]\n${plainer}` : richer;
}

const SHOWN =
  /^(METHOD|SUMMARY|DTSTART|DTEND|DUE|DURATION|RRULE|LOCATION|ORGANIZER|ATTENDEE|STATUS|DESCRIPTION|COMMENT|URL)[;:]/i;
/** Time zones and alarms are skipped, since their start times and descriptions are not the meeting's. */
const SKIPPED_BEGIN = /^BEGIN:(VTIMEZONE|VALARM)/i;
const SKIPPED_END = /^END:(VTIMEZONE|VALARM)/i;

/** What an iCalendar part tells a person. Outlook gives a meeting's time and place nowhere else. */
function invitationAsText(calendar: string): string {
  const shown = ['[Calendar invitation]'];
  let isSkipped = false;
  for (const line of calendar.replace(/\r?\n[ \t]/g, '').split(/\r?\n/)) {
    isSkipped = SKIPPED_BEGIN.test(line) || (isSkipped && !SKIPPED_END.test(line));
    if (isSkipped || !SHOWN.test(line)) continue;
    shown.push(line.replace(/\\(.)/g, (_escape, mark) => (/n/i.test(mark) ? '\n' : mark)));
  }
  return shown.join('\n');
}
