import type { ServerResponse } from 'node:http';
import { Readable } from 'node:stream';
import { TollgateError } from '../../base/errors.ts';
import { decoded, encodingsIn } from '../../base/outbound/encodings.ts';
import { forward, type Outgoing, type ReplyFilter } from '../forward.ts';
import { RefusalInProtocol } from '../refusal-in-protocol.ts';
import { descendsFrom, formatOf } from './ancestry.ts';
import { parentsInPack } from './pack-commits.ts';
import { HeadReader } from './packets.ts';
import {
  acceptedRefsIn,
  hasOptions,
  type Push,
  type RefUpdate,
  readPush,
  refusalOf,
} from './push-messages.ts';
import { BRANCH_PREFIX, type GuardedRepository, objectionTo, WHAT_RULES_ALLOW } from './push-rules.ts';

/** Of a push, only its commands and its commits are held. The rest streams through. */
const HELD_BYTES = 8 * 2 ** 20;
const HELD_REPLY_BYTES = 2 ** 20;
/** Each may cost a request to the host, or a row in the database. */
const MAX_BRANCHES = 20;

export interface PushAttempt {
  /** Without ".git". */
  url: URL;
  /** Undefined if the push cannot be read. */
  updates: RefUpdate[] | undefined;
  accountId: string | undefined;
}

type EndPush = (result: 'succeeded' | 'failed' | 'unanswered' | 'unsent') => Promise<void>;

/** Where pushes go on record. */
export interface PushRecord {
  /** If it throws, the push is not sent. Only the first result that is given counts. */
  admit(push: PushAttempt): Promise<EndPush>;
  refuse(push: PushAttempt, cause: unknown): Promise<unknown>;
}

/** Puts a push on record, and sends it on if the rule of `repository`, where there is one, allows all of it. */
export async function relayPush(
  url: URL,
  repository: GuardedRepository | undefined,
  record: PushRecord,
  outgoing: Outgoing,
  response: ServerResponse,
): Promise<void> {
  const { body, headers, memory, uses } = outgoing;
  const encodings = encodingsIn({
    'content-encoding': headers.flatMap(([name, value]) => (name === 'content-encoding' ? value : [])).join(),
  });
  const source = body instanceof Readable ? body : Readable.from(body ?? []);
  const reader = new HeadReader(decoded(source, encodings, memory), HELD_BYTES, memory);
  const push = await readPush(reader).catch(() => undefined);
  const attempt = { url, updates: push?.updates, accountId: uses[0]?.secret.accountId };
  let end: EndPush | undefined;
  try {
    if (repository) {
      await requireAllowed(push, repository, reader, outgoing).catch(async (error) => {
        await record.refuse(attempt, error);
        throw error;
      });
    }
    // git's probe changes nothing.
    if (push?.updates.length !== 0) end = await record.admit(attempt);
  } catch (error) {
    // git reads no reply until it has sent everything.
    await Readable.from(reader.whole())
      .forEach(() => {})
      .catch(() => {});
    throw error;
  }
  // The host gets the very bytes that were read here.
  const outdated = ['content-encoding', ...(encodings.length > 0 ? ['content-length'] : [])];
  let isSent = false;
  const plain: Outgoing = {
    ...outgoing,
    headers: headers.filter(([name]) => !outdated.includes(name)),
    body: Readable.from(reader.whole(), { objectMode: false }),
    filter: end && readingReport(push, repository, end, outgoing),
    onSending() {
      isSent = true;
    },
  };
  await forward(plain, response).finally(() => end?.(isSent ? 'unanswered' : 'unsent'));
}

async function requireAllowed(
  push: Push | undefined,
  repository: GuardedRepository,
  reader: HeadReader,
  outgoing: Outgoing,
): Promise<void> {
  if (!push) throw unreadablePush();
  const reasons = await objectionsTo(push, repository, reader, outgoing);
  if (reasons.size > 0) throw refusal(push, repository, reasons);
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

/** Only the host knows what it took, and whether a branch was new. Both are stored before git hears so, and pushes again. */
function readingReport(
  push: Push | undefined,
  repository: GuardedRepository | undefined,
  end: EndPush,
  { memory }: Outgoing,
): ReplyFilter {
  const updates = push?.updates ?? [];
  const wanted = new Set(updates.flatMap(({ ref, from, to }) => (to && !from ? ref : [])));
  // A ref that is named twice could be accepted for its other command.
  for (const { ref, from, to } of updates) if (from || !to) wanted.delete(ref);
  return async function* (body, status) {
    const reply = new HeadReader(body, HELD_REPLY_BYTES, memory);
    const accepted = status === 200 ? await acceptedRefsIn(reply) : undefined;
    const made = accepted?.filter((ref) => wanted.has(ref) && ref.startsWith(BRANCH_PREFIX)) ?? [];
    if (made.length > 0) await repository?.addBranches(made.map((ref) => ref.slice(BRANCH_PREFIX.length)));
    if (accepted) await end(accepted.length > 0 ? 'succeeded' : 'failed');
    else await end(status >= 300 && status < 500 ? 'failed' : 'unanswered');
    yield* reply.whole();
  };
}
