import { TollgateError } from '../../../base/errors.ts';
import type { Parts } from '../../../base/parts.ts';
import type { PushAttempt, PushRecord } from '../../../egress/git/push.ts';
import type { Attempt, Origin } from '../../../engine/calls/record.ts';
import { admitOne } from '../../../engine/calls/sent-call.ts';

export type GitRecordParts = Parts<'callRecord' | 'log'>;

/** Where the proxy puts a session's pushes, among the tool calls. */
export function pushRecordFor(parts: GitRecordParts, origin: Origin): PushRecord {
  const attemptOf = ({ url, updates, accountId }: PushAttempt): Attempt => ({
    ...gitAttempt('GIT_PUSH', url, { updates }),
    accountId,
  });
  return {
    admit: (push) => admitOne(parts, origin, attemptOf(push)),
    refuse: (push, cause) =>
      parts.callRecord.refuseAttempt(
        origin,
        attemptOf(push),
        cause instanceof TollgateError ? cause : { code: 'internal_error' },
      ),
  };
}

/** A write to the repository at `url`, which has no ".git". It is found by its name with the host and without. */
export function gitAttempt(tool: string, { host, pathname }: URL, details: object): Attempt {
  const repository = host + pathname;
  return {
    tool,
    toolkit: 'git',
    isWrite: true,
    arguments: { repository, ...details },
    reach: { repositories: [[pathname.slice(1), repository]] },
  };
}
