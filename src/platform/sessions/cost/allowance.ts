import { invalidField, TollgateError } from '../../../base/errors.ts';
import { toMicros, toUsd } from '../../../base/money.ts';
import { type Actor, memberIdOf } from '../../../tenancy/keys.ts';
import { ADMINS } from '../../../tenancy/route.ts';
import type { SessionRow } from '../rows.ts';

export interface Allowance {
  /** Null for no budget. */
  budget_usd?: number | null | undefined;
  tool_call_cap?: number | undefined;
}

export type SessionLimits = Pick<
  SessionRow,
  'tool_call_cap' | 'cap_before_member' | 'budget_micros' | 'admin_budget_micros'
>;

/** What a session starts with, unless its maker asks for less. */
export function defaultLimits(tool_call_cap: number): SessionLimits {
  return { tool_call_cap, cap_before_member: null, budget_micros: null, admin_budget_micros: null };
}

/** The limits once the actor has changed them. A member may undo their own change, and never an admin's. */
export function limitsAfter(
  actor: Actor,
  before: SessionLimits,
  { budget_usd, tool_call_cap }: Allowance,
): SessionLimits {
  const { cap_before_member, budget_micros, admin_budget_micros } = before;
  return {
    ...{ tool_call_cap: before.tool_call_cap, cap_before_member, budget_micros, admin_budget_micros },
    ...(tool_call_cap !== undefined && capAfter(actor, before, tool_call_cap)),
    ...(budget_usd !== undefined &&
      budgetAfter(actor, before, budget_usd === null ? null : toMicros(budget_usd))),
  };
}

/** The highest cap that the actor may set, unless they are an operator. */
function highestCap(actor: Actor, { tool_call_cap, cap_before_member }: SessionLimits): number {
  return actor.kind === 'member' && !actor.personId ? tool_call_cap : (cap_before_member ?? tool_call_cap);
}

function capAfter(actor: Actor, before: SessionLimits, wanted: number): Partial<SessionLimits> {
  const highest = highestCap(actor, before);
  if (wanted > highest && actor.kind !== 'operator') {
    throw invalidField('tool_call_cap', `must be at most ${highest}. Only an operator key can go higher.`);
  }
  return { tool_call_cap: wanted, cap_before_member: memberIdOf(actor) ? highest : null };
}

function budgetAfter(actor: Actor, before: SessionLimits, wanted: number | null): Partial<SessionLimits> {
  if (ADMINS.includes(actor.kind)) return { budget_micros: wanted, admin_budget_micros: wanted };
  const highest = before.admin_budget_micros;
  if (!memberIdOf(actor) || highest === null) return { budget_micros: wanted };
  if (wanted !== null && wanted <= highest) return { budget_micros: wanted };
  // Lifting a lower budget of their own leaves the admin's.
  if (wanted === null && (before.budget_micros ?? highest) < highest) return { budget_micros: highest };
  throw new TollgateError(
    'permission_denied',
    `An admin gave this session a budget of $${toUsd(highest)}. Choose one up to that, or ask an admin to raise it.`,
    { param: 'budget_usd' },
  );
}
