// What a push says, and what it is told: https://git-scm.com/docs/pack-protocol#_reference_update_request_and_packfile_transfer

import { BAND, FLUSH, HeadReader, packet } from './packets.ts';

const ID = '[0-9a-f]{40}(?:[0-9a-f]{24})?';
const SHALLOW = new RegExp(`^shallow ${ID}\n?$`);
/** A name that is not UTF-8 would be recorded as another name, so it has no place here. */
const COMMAND = new RegExp(`^(${ID}) (${ID}) (refs/[^\\p{Cc} \uFFFD]{1,500})(?:\0([ -~]*))?\n?$`, 'u');

export interface RefUpdate {
  ref: string;
  /** Undefined for a ref that is to be made. The host refuses an update unless this is where the ref stands. */
  from: string | undefined;
  /** Undefined for a deletion. */
  to: string | undefined;
}

export interface Push {
  /** Empty when git only probes, as it does before it sends a large pack. */
  updates: RefUpdate[];
  capabilities: string[];
}

/** Reads up to the push's options or its pack. Undefined for anything that a host might read differently. */
export async function readPush(reader: HeadReader): Promise<Push | undefined> {
  const lines = (await reader.section())?.map(String);
  if (!lines) return undefined;
  const push: Push = { updates: [], capabilities: [] };
  for (const line of lines.filter((each) => !SHALLOW.test(each))) {
    const [, from = '', to = '', ref, capabilities] = COMMAND.exec(line) ?? [];
    if (!ref || from.length !== to.length) return undefined;
    if (capabilities !== undefined && push.updates.length > 0) return undefined;
    if (capabilities !== undefined) push.capabilities = capabilities.split(' ');
    push.updates.push({ ref, from: unlessZero(from), to: unlessZero(to) });
  }
  const next = String(await reader.peek(4));
  const mayGoOn = push.updates.length > 0 && (next === 'PACK' || hasOptions(push));
  return next === '' || mayGoOn ? push : undefined;
}

export function hasOptions({ capabilities }: Push): boolean {
  return capabilities.some((name) => name.startsWith('push-options'));
}

/** The refs that the host's reply says were updated. Undefined if it has no report. */
export async function acceptedRefsIn(reply: HeadReader): Promise<string[] | undefined> {
  const packets = (await reply.section()) ?? [];
  const data = Buffer.concat(packets.flatMap((each) => dataIn(each) ?? []));
  const report = data.length > 0 ? await new HeadReader(data, data.length).section() : packets;
  if (!String(report?.[0]).startsWith('unpack ')) return undefined;
  return report?.flatMap((line) => /^ok (.+)\n?$/.exec(String(line))?.[1] ?? []);
}

/** Undefined unless the packet is on the band for data. */
export function dataIn(content: Buffer): Buffer | undefined {
  return content.toString('latin1', 0, 1) === BAND.data ? content.subarray(1) : undefined;
}

/** A reply that refuses the whole push. git prints `advice`, and then each ref with its reason. */
export function refusalOf(
  { updates, capabilities }: Push,
  reasons: Map<string, string>,
  advice: string,
): string {
  const lines = updates.map(
    ({ ref }) => `ng ${ref} ${reasons.get(ref) ?? 'refused with the rest of the push'}\n`,
  );
  const report = [...['unpack ok\n', ...lines].map(packet), FLUSH];
  if (!capabilities.includes('side-band-64k')) return report.join('');
  const banded = [`${BAND.message}${advice}\n`, ...report.map((each) => BAND.data + each)];
  return banded.map(packet).join('') + FLUSH;
}

function unlessZero(id: string): string | undefined {
  return /^0+$/.test(id) ? undefined : id;
}
