import { durably } from '../../base/database/database.ts';
import type { Parts } from '../../base/parts.ts';
import type { Chore } from '../../base/work/chores.ts';
import { setAccessEnd } from '../people/access-end.ts';
import { accessEndAfter } from './settings.ts';

/** Gives an end to the access of those who have yet to sign in at the provider, such as people from before it. */
export const providerChores: Chore<Parts<'db' | 'clock' | 'identityProvider'>>[] = [
  {
    name: 'people',
    until: 'stopping',
    onlyIfLongRunning: true,
    async run({ db, clock, identityProvider }) {
      if (!identityProvider) return;
      const people = await db.selectFrom('people').select('id').where('access_ends_at', 'is', null).execute();
      const end = accessEndAfter(identityProvider.settings, clock.now());
      for (const { id } of people) await durably(db, (trx) => setAccessEnd(trx, id, end));
    },
  },
];
