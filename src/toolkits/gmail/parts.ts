import { isUtf8 } from 'node:buffer';
import { path } from '../../engine/toolkit/path.ts';
import { htmlAsText } from '../shared/html-text.ts';
import type { Mailbox } from './mailbox.ts';

/** ISO-2022 text is valid UTF-8 too, but for this byte that switches its script. */
const ESCAPE = 0x1b;
/** Anyone can send mail, and the parser's time grows with the square of the tags that are left open. */
const MAX_TAGS = 30_000;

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
  if (part.filename || /^attachment/i.test(headerOf(part, 'content-disposition') ?? '')) return true;
  return part.body?.attachmentId !== undefined && !isText(part);
}

function isText({ mimeType }: Part): boolean {
  return mimeType === 'text/plain' || mimeType === 'text/html';
}

export function attachmentsIn(part: Part): Part[] {
  return isAttachment(part) ? [part] : (part.parts ?? []).flatMap(attachmentsIn);
}

export async function textOf(mailbox: Mailbox, id: string, part: Part): Promise<string> {
  if (isAttachment(part)) return '';
  if (isText(part)) {
    const text = await decode(await bytesOf(mailbox, id, part), part);
    return part.mimeType === 'text/html'
      ? htmlAsText(clipped(text))
      : text.replaceAll('\r\n', '\n').trimEnd();
  }
  const texts: string[] = [];
  for (const inner of part.parts ?? []) {
    const text = await textOf(mailbox, id, inner);
    // Alternatives run from the plainest to the richest.
    if (text && part.mimeType === 'multipart/alternative') return text;
    if (text) texts.push(text);
  }
  return texts.join('\n\n');
}

/** Gmail keeps a long body apart, as it does an attachment. */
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
