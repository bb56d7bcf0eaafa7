// A forced push looks like any other on the wire, so the proxy must work out whether the old commit would be lost.

import { TollgateError } from '../../base/errors.ts';
import { ask, type Outgoing } from '../forward.ts';
import { type ObjectFormat, objectCountIn } from './pack-commits.ts';
import { FLUSH, HeadReader, packet } from './packets.ts';
import { dataIn } from './push-messages.ts';

/** Separates a command from its arguments, in version 2 of git's protocol. */
const DELIMITER = '0001';
const MAX_HAVES = 256;
const REPLY_BYTES = 2 ** 18;
const PACK_HEADER_BYTES = 12;

export function formatOf(id: string): ObjectFormat {
  return id.length === 40 ? 'sha1' : 'sha256';
}

/** Follows `commit` back through the commits that the push brings, and asks the host about those that it has already. */
export async function descendsFrom(
  push: Outgoing,
  parents: Map<string, string[]>,
  commit: string,
  ancestor: string,
): Promise<boolean> {
  const reached = new Set([commit]);
  // A set's loop also visits what is added during it.
  for (const id of reached) for (const parent of parents.get(id) ?? []) reached.add(parent);
  if (reached.has(ancestor)) return true;
  const onHost = [...reached].filter((id) => !parents.has(id)).slice(0, MAX_HAVES);
  return onHost.length > 0 && (await countMissing(push, ancestor, onHost)) === 0;
}

/** Begins to fetch `wanted` as one who has `haves`. The pack is empty only if one of them leads to `wanted`. */
async function countMissing(push: Outgoing, wanted: string, haves: string[]): Promise<number> {
  const lines = (...texts: string[]): string => texts.map((text) => packet(`${text}\n`)).join('');
  const command = lines('command=fetch', ...(formatOf(wanted) === 'sha1' ? [] : ['object-format=sha256']));
  const details = lines('no-progress', `want ${wanted}`, ...haves.map((id) => `have ${id}`), 'done');
  const target = push.request.path.replace(/git-receive-pack$/, 'git-upload-pack');
  const { statusCode, body } = await ask({
    ...push,
    request: { ...push.request, target, path: target },
    headers: [
      ...push.headers.filter(([name]) => !/^(accept|content-|git-protocol)/.test(name)),
      ['content-type', 'application/x-git-upload-pack-request'],
      ['git-protocol', 'version=2'],
    ],
    body: Buffer.from(command + DELIMITER + details + FLUSH),
  });
  try {
    const count =
      statusCode === 200 ? objectCountIn(await startOfPack(new HeadReader(body, REPLY_BYTES))) : undefined;
    if (count !== undefined) return count;
    throw new TollgateError(
      'push_refused',
      `${push.request.endpoint.host} did not say whether this push would discard commits (HTTP ${statusCode}). Fetch and try again, or push to a new branch.`,
    );
  } finally {
    body.on('error', () => {}).destroy();
  }
}

async function startOfPack(reply: HeadReader): Promise<Buffer> {
  let start = Buffer.alloc(0);
  while (start.length < PACK_HEADER_BYTES) {
    const content = await reply.packet();
    if (!content) break;
    start = Buffer.concat([start, dataIn(content) ?? Buffer.alloc(0)]);
  }
  return start;
}
