// https://www.rfc-editor.org/rfc/rfc1035#section-4.1
const HEADER_BYTES = 12;
const TYPE_AND_CLASS_BYTES = 4;
const TYPE_A = 1;
const IS_REPLY = 0x8000;
const AUTHORITATIVE_AND_RECURSIVE = 0x0580;
const OUTCOMES = { ok: 0, failure: 2, noSuchName: 3 };
/** The question's name, type A, class IN, no time to live, and four bytes of data. */
const ANSWER_HEAD = [0xc0, HEADER_BYTES, 0, TYPE_A, 0, 1, 0, 0, 0, 0, 0, 4];

const HOST_NAME = /^(?=.{1,253}$)[a-z0-9_-]+(\.[a-z0-9_-]+)*$/;

export interface Question {
  /** Undefined unless a host could have it. */
  name: string | undefined;
  wantsIpv4: boolean;
  /** The query up to the end of the question, which a reply repeats. */
  bytes: Buffer;
}

/** Undefined unless the datagram is a query with one whole question. */
export function questionOf(query: Buffer): Question | undefined {
  if (query.length < HEADER_BYTES || query.readUInt16BE(2) & IS_REPLY || query.readUInt16BE(4) !== 1) return;
  const labels: string[] = [];
  let at = HEADER_BYTES;
  for (let length = query[at++]; length; length = query[at++]) {
    labels.push(query.toString('latin1', at, at + length));
    at += length;
  }
  if (at + TYPE_AND_CLASS_BYTES > query.length) return;
  return {
    name: HOST_NAME.exec(labels.join('.').toLowerCase())?.[0],
    wantsIpv4: query.readUInt16BE(at) === TYPE_A,
    bytes: query.subarray(0, at + TYPE_AND_CLASS_BYTES),
  };
}

export function replyTo({ bytes }: Question, outcome: keyof typeof OUTCOMES, address?: string): Buffer {
  const answer = address ? [...ANSWER_HEAD, ...address.split('.').map(Number)] : [];
  const reply = Buffer.concat([bytes, Buffer.from(answer)]).fill(0, 6, HEADER_BYTES);
  reply.writeUInt16BE(IS_REPLY | AUTHORITATIVE_AND_RECURSIVE | OUTCOMES[outcome], 2);
  reply.writeUInt16BE(address ? 1 : 0, 6);
  return reply;
}
