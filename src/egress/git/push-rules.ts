import { z } from 'zod';
import type { RefUpdate } from './push-messages.ts';

export const pushRuleSchema = z.enum(['none', 'own_branches', 'branches', 'anything']);

export type PushRule = z.output<typeof pushRuleSchema>;

export const BRANCH_PREFIX = 'refs/heads/';

/** A repository, and what one session may push to it. */
export interface GuardedRepository {
  /** Without ".git". */
  url: URL;
  push: PushRule;
  /** The branches that the session made there, without BRANCH_PREFIX. */
  ownBranches(): Promise<string[]>;
  /** Called once the host has said that it made these branches. */
  addBranches(names: string[]): Promise<void>;
}

export const WHAT_RULES_ALLOW: Record<PushRule, string> = {
  none: 'may not push',
  own_branches: 'may push only to new branches of its own, and never by force',
  branches: 'may push only to branches, and never by force',
  anything: 'may push anything',
};

/** git would take a branch with such a name for something else, such as a tag or a commit. */
const MISLEADING_NAME = /^(HEAD$|(refs|heads|tags|remotes)\/|[0-9a-f]{40})/i;

/** Why an update may not be made, whatever its commits are. */
export function objectionTo({ ref, from, to }: RefUpdate, rule: PushRule, own: string[]): string | undefined {
  if (rule === 'anything') return undefined;
  if (rule === 'none') return 'this session may not push';
  if (!ref.startsWith(BRANCH_PREFIX)) return 'not a branch';
  if (!to) return 'deleting is not allowed';
  const name = ref.slice(BRANCH_PREFIX.length);
  if (!from) return MISLEADING_NAME.test(name) ? 'git would take this name for another ref' : undefined;
  return rule === 'branches' || own.includes(name) ? undefined : 'not a branch that this session made';
}
