import { z } from 'zod';
import { isoTime } from '../../base/clock.ts';
import { timestamp } from '../../base/wire.ts';
import type { PersonRow } from './rows.ts';

export const roleField = z.enum(['admin', 'member']);

export const emailField = z
  .string()
  .trim()
  .toLowerCase()
  .pipe(z.email({ pattern: z.regexes.html5Email, error: 'must be an email address.' }).max(254));

export const personSchema = z
  .object({
    id: z.string(),
    object: z.literal('person'),
    email: z.string(),
    name: z.string().nullable(),
    role: roleField,
    created_at: timestamp,
    signed_in_at: timestamp.nullable().describe('When they last signed in. Null if they never have'),
  })
  .meta({ id: 'Person' });

export const invitedPersonSchema = personSchema.extend({
  invitation: z
    .object({ url: z.string(), expires_at: timestamp })
    .describe(
      'Shown only in this reply. Unless the server has a sign-in provider, whoever opens the link can sign in as this person, once',
    ),
});

export type Person = z.infer<typeof personSchema>;
export type InvitedPerson = z.infer<typeof invitedPersonSchema>;

export function presentPerson({ id, email, name, role, created_at, signed_in_at }: PersonRow): Person {
  return {
    id,
    object: 'person',
    email,
    name,
    role,
    created_at: isoTime(created_at),
    signed_in_at: isoTime(signed_in_at),
  };
}

/** How a thing says whose it is. Both are null if it is nobody's. */
export const personFields = { person_id: z.string().nullable(), person_email: z.string().nullable() };

export type PersonFields = Record<keyof typeof personFields, string | null>;

/** What `emailsOf` gives. */
export type Emails = Map<string | null, string>;

export function presentPersonId(id: string | null, emails: Emails): PersonFields {
  return { person_id: id, person_email: emails.get(id) ?? null };
}
