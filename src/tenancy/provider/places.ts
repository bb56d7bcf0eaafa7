import type { Database } from '../../base/database/database.ts';
import type { PersonRow } from '../people/rows.ts';
import type { Identity } from './claims.ts';
import type { Verdict } from './rules.ts';

/** A workspace that someone may enter: as a person who is there, or else as a new one. */
export interface Place {
  workspaceId: string;
  person?: PersonRow & { isTied: boolean };
  /** The role that the operator's domains and groups give, if they apply. */
  ruledRole?: PersonRow['role'];
}

interface Refusal {
  workspaceId: string;
  reason: string;
  /** Set for a person who used to qualify, and no longer does. */
  lapsed?: PersonRow;
}

type Known = PersonRow & { subject: string | null; has_qualified: 0 | 1 | null };

/** Decides, for each workspace that has heard of this identity or is open to it, whether it may enter. */
export async function placesOf(
  db: Database,
  identity: Identity,
  verdict: Verdict | undefined,
): Promise<{ places: Place[]; refusals: Refusal[] }> {
  const known = Map.groupBy(await peopleKnownAs(db, identity), (person) => person.workspace_id);
  if (verdict && !known.has(verdict.workspaceId)) known.set(verdict.workspaceId, []);
  const outcomes = Array.from(known, ([workspaceId, people]) =>
    decide(workspaceId, people, identity, verdict?.workspaceId === workspaceId ? verdict : undefined),
  );
  return {
    places: outcomes.filter((outcome) => !('reason' in outcome)),
    refusals: outcomes.filter((outcome) => 'reason' in outcome),
  };
}

/** By the subject or by the address, with those who were removed. Each query has an index of its own. */
async function peopleKnownAs(db: Database, { issuer, subject, email }: Identity): Promise<Known[]> {
  const people = db
    .selectFrom('people')
    .leftJoin('identities', (join) => join.onRef('person_id', '=', 'id').on('issuer', '=', issuer))
    .selectAll('people')
    .select(['subject', 'has_qualified']);
  return [
    ...(await people.where('subject', '=', subject).execute()),
    ...(await people.where('email', '=', email).where('removed_at', 'is', null).execute()),
    ...(await people.where('email', '=', email).where('removed_at', 'is not', null).execute()),
  ];
}

function decide(
  workspaceId: string,
  people: Known[],
  { subject, email }: Identity,
  verdict: Verdict | undefined,
): Place | Refusal {
  const present = people.filter(({ removed_at }) => removed_at === null);
  const person = present.find((each) => each.subject === subject) ?? present[0];
  const ruled = verdict && 'role' in verdict && { ruledRole: verdict.role };
  const refusal = verdict && 'refusal' in verdict && verdict.refusal;

  if (!person) {
    if (people.length > 0)
      return { workspaceId, reason: `${email} was removed. Ask an admin to add you again.` };
    return refusal
      ? { workspaceId, reason: `${refusal} Ask an admin to add you.` }
      : { workspaceId, ...ruled };
  }
  if (person.subject !== null && person.subject !== subject) {
    const reason = `${email} first signed in with another account at this provider. Use that one, or ask an admin to remove the person and add them again.`;
    return { workspaceId, reason };
  }
  if (refusal && person.has_qualified) {
    return {
      workspaceId,
      reason: `${refusal} Ask whoever runs the provider for access.`,
      lapsed: person,
    };
  }
  return { workspaceId, person: { ...person, isTied: person.subject !== null }, ...ruled };
}
