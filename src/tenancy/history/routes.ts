import { z } from 'zod';
import { isoTime } from '../../base/clock.ts';
import { readJson } from '../../base/json.ts';
import { listOf, mapList, newestFirst, pageQuery } from '../../base/paging.ts';
import type { Parts } from '../../base/parts.ts';
import { timestamp } from '../../base/wire.ts';
import { emailsOf, idsOfPerson } from '../people/people.ts';
import { presentPersonId } from '../people/wire.ts';
import { ADMINS, route } from '../route.ts';
import { ACTIONS, SUBJECT_TYPES } from './rows.ts';

const entrySchema = z
  .object({
    id: z.string(),
    object: z.literal('history_entry'),
    created_at: timestamp,
    subject_type: z.enum(SUBJECT_TYPES),
    subject_id: z.string(),
    subject_name: z.string().describe('As it was at the time'),
    action: z.enum(ACTIONS),
    details: z.array(z.string()).describe('What changed, as lines for people'),
    person_id: z.string().nullable().describe('Who made the change'),
    person_email: z.string().nullable(),
    key_id: z.string().nullable().describe('The key that made it, which may be gone. Null if none did'),
    key_name: z.string().nullable(),
  })
  .meta({ id: 'HistoryEntry' });

export type HistoryEntry = z.infer<typeof entrySchema>;

export function historyRoutes({ db }: Parts<'db'>) {
  return [
    route({
      method: 'GET',
      path: '/v1/history',
      name: 'listHistory',
      summary: 'List who changed environments, secrets, accounts, keys and people, newest first',
      keys: ADMINS,
      query: pageQuery.extend({
        subject_type: z.enum(SUBJECT_TYPES).optional(),
        subject: z.string().optional().describe('The id or the name of what was changed'),
        person: z.string().optional().describe('The id or the address of who changed it'),
      }),
      reply: listOf(entrySchema),
      async handle({ caller, query: { subject_type, subject, person, limit, after } }) {
        let entries = db.selectFrom('history').selectAll().where('workspace_id', '=', caller.workspaceId);
        if (subject_type) entries = entries.where('subject_type', '=', subject_type);
        if (subject) entries = entries.where((row) => row.or({ subject_id: subject, subject_name: subject }));
        if (person)
          entries = entries.where('person_id', 'in', await idsOfPerson(db, caller.workspaceId, person));
        const page = await newestFirst(entries, { limit, after });
        const emails = await emailsOf(
          db,
          page.data.map(({ person_id }) => person_id),
        );
        return mapList(page, ({ id, workspace_id: _own, created_at, details, ...facts }) => ({
          id,
          object: 'history_entry' as const,
          created_at: isoTime(created_at),
          ...facts,
          details: readJson(details),
          ...presentPersonId(facts.person_id, emails),
        }));
      },
    }),
  ];
}
