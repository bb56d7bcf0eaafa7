import { z } from 'zod';
import { isoTime } from '../base/clock.ts';
import { deletedSchema, timestamp } from '../base/wire.ts';
import { reveal } from '../credentials/reveal.ts';
import type { NewKey } from './keys.ts';
import type { Emails } from './people/wire.ts';
import type { ApiKeyRow, WorkspaceRow } from './rows.ts';

export const keySchema = z
  .object({
    id: z.string(),
    object: z.literal('api_key'),
    name: z.string(),
    kind: z.string(),
    subject_id: z
      .string()
      .nullable()
      .describe('The session, tool session or environment that it opens, if it is for one'),
    person_id: z.string().nullable().describe('Whose it is. Null if it belongs to nobody'),
    person_email: z.string().nullable(),
    issued_by: z
      .string()
      .nullable()
      .describe('The id of the key that made it, which may be gone. Null if none is known'),
    created_at: timestamp,
    expires_at: timestamp.nullable(),
  })
  .meta({ id: 'ApiKey' });
export const newKeySchema = keySchema.extend({ key: z.string().describe('Shown only in this reply') });

export const revokedKeySchema = z.object({
  ...deletedSchema.shape,
  revoked_issued: z.array(z.string()).describe('The ids of the keys that were revoked with it'),
});

export const workspaceSchema = z
  .object({ id: z.string(), object: z.literal('workspace'), name: z.string(), created_at: timestamp })
  .meta({ id: 'Workspace' });
export const newWorkspaceSchema = workspaceSchema.extend({ api_key: newKeySchema });

export type ApiKey = z.infer<typeof keySchema>;
type NewApiKey = z.infer<typeof newKeySchema>;
export type Workspace = z.infer<typeof workspaceSchema>;

export function presentKey(
  { id, name, kind, subject_id, person_id, issuers, created_at, expires_at }: ApiKeyRow,
  emails?: Emails,
): ApiKey {
  return {
    id,
    object: 'api_key',
    name,
    kind,
    subject_id,
    person_id,
    person_email: emails?.get(person_id) ?? null,
    issued_by: issuers.split(' ')[0] || null,
    created_at: isoTime(created_at),
    expires_at: isoTime(expires_at),
  };
}

export function presentNewKey({ row, value }: NewKey, emails?: Emails): NewApiKey {
  return { ...presentKey(row, emails), key: reveal(value) };
}

export function presentWorkspace({ id, name, created_at }: WorkspaceRow): Workspace {
  return { id, object: 'workspace', name, created_at: isoTime(created_at) };
}
