import type { ServerResponse } from 'node:http';
import { Readable } from 'node:stream';
import { TollgateError } from '../../base/errors.ts';
import { decoded, encodingsIn } from '../../base/outbound/encodings.ts';
import { forward, type Outgoing, type ReplyFilter } from '../forward.ts';
import { RefusalInProtocol } from '../refusal-in-protocol.ts';
import { descendsFrom, formatOf } from './ancestry.ts';
import { parentsInPack } from './pack-commits.ts';
import { HeadReader } from './packets.ts';
import { acceptedRefsIn, hasOptions, type Push, readPush, refusalOf } from './push-messages.ts';
import { BRANCH_PREFIX, type GuardedRepository, objectionTo, WHAT_RULES_ALLOW } from './push-rules.ts';

/** Of a push, only its commands and its commits are held. The rest streams through. */
const HELD_BYTES = 8 * 2 ** 20;
const HELD_REPLY_BYTES = 2 ** 20;
/** Each may cost a request to the host, or a row in the database. */
const MAX_BRANCHES = 20;

/** Sends a push on if the repository's rule allows all of it, and records the branches that it makes. */
export async function relayPush(
  repository: GuardedRepository,
  outgoing: Outgoing,
  response: ServerResponse,
): Promise<void> {
  const { body, headers, memory } = outgoing;
  const encodings = encodingsIn({
    'content-encoding': headers.flatMap(([name, value]) => (name === 'content-encoding' ? value : [])).join(),
  });
  const source = body instanceof Readable ? body : Readable.from(body ?? []);
  const reader = new HeadReader(decoded(source, encodings, memory), HELD_BYTES, memory);
  const push = await readPush(reader).catch(() => undefined);
  try {
    if (!push) throw unreadablePush();
    const reasons = await objectionsTo(push, repository, reader, outgoing);
    if (reasons.size > 0) throw refusal(push, repository, reasons);
  } catch (error) {
    // git reads no reply until it has sent everything.
    await Readable.from(reader.whole())
      .forEach(() => {})
      .catch(() => {});
    throw error;
  }
  // The host gets the very bytes that were read here.
  const outdated = ['content-encoding', ...(encodings.length > 0 ? ['content-length'] : [])];
  const plain = {
    headers: headers.filter(([name]) => !outdated.includes(name)),
    body: Readable.from(reader.whole(), { objectMode: false }),
  };
  await forward({ ...outgoing, ...plain, filter: recordingBranches(push, repository, outgoing) }, response);
}

export function unreadablePush(): TollgateError {
  return new TollgateError(
    'push_refused',
    "The proxy cannot read this push, so it cannot check it. Push with git, to the repository's own URL, and without --signed.",
  );
}

/** By ref. */
async function objectionsTo(
  push: Push,
  repository: GuardedRepository,
  reader: HeadReader,
  outgoing: Outgoing,
): Promise<Map<string, string>> {
  const reasons = new Map<string, string>();
  if (repository.push === 'anything') return reasons;
  const own = await repository.ownBranches();
  const moves = push.updates.flatMap(({ ref, from, to }) => (from && to ? { ref, from, to } : []));
  for (const update of push.updates) {
    const reason =
      objectionTo(update, repository.push, own) ??
      // An option can merge a request on GitLab, and make a repository public on Gitea.
      (hasOptions(push) && 'push options are not allowed');
    if (reason) reasons.set(update.ref, reason);
  }
  for (const { ref } of push.updates.slice(MAX_BRANCHES)) reasons.set(ref, 'too many branches in one push');
  if (reasons.size > 0 || !moves[0]) return reasons;

  const parents = await parentsInPack(reader, formatOf(moves[0].to), outgoing.memory);
  for (const { ref, from, to } of moves) {
    if (!(await descendsFrom(outgoing, parents, to, from))) reasons.set(ref, 'it would discard commits');
  }
  return reasons;
}

function refusal(
  push: Push,
  { url, push: rule }: GuardedRepository,
  reasons: Map<string, string>,
): TollgateError {
  const [[ref, reason] = []] = reasons;
  const fix = rule === 'none' ? '' : ' Push to a new branch: git push origin HEAD:refs/heads/NAME';
  const message =
    `Tollgate refused the push of ${ref} to ${url.host}${url.pathname}: ${reason}. ` +
    `This session ${WHAT_RULES_ALLOW[rule]}, as "push" under [[repositories]] in its environment decides.${fix}`;
  const answer = { type: 'application/x-git-receive-pack-result', body: refusalOf(push, reasons, message) };
  return new RefusalInProtocol('push_refused', message, answer);
}

/** Only the host knows whether a branch was new. It is recorded before git hears so, and pushes to it again. */
function recordingBranches(
  { updates }: Push,
  repository: GuardedRepository,
  { memory }: Outgoing,
): ReplyFilter {
  const wanted = new Set(updates.flatMap(({ ref, from, to }) => (to && !from ? ref : [])));
  // A ref that is named twice could be accepted for its other command.
  for (const { ref, from, to } of updates) if (from || !to) wanted.delete(ref);
  return async function* (body, status) {
    const reply = new HeadReader(body, HELD_REPLY_BYTES, memory);
    const accepted = status === 200 && wanted.size > 0 ? await acceptedRefsIn(reply) : [];
    const made = accepted.filter((ref) => wanted.has(ref) && ref.startsWith(BRANCH_PREFIX));
    if (made.length > 0) await repository.addBranches(made.map((ref) => ref.slice(BRANCH_PREFIX.length)));
    yield* reply.whole();
  };
}
