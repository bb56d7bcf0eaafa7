import type { Parts } from '../../base/parts.ts';
import type { Chore } from '../../base/work/chores.ts';
import type { HeldWork } from '../../base/work/held-work.ts';
import { forgetLateCells } from './cells.ts';
import { HOLDER } from './store.ts';

export const workbenchChores: Chore<Parts<'db' | 'clock' | 'workbenches'>>[] = [
  // Also at exit, so that the files of a session which has just ended do not wait for the next start.
  { name: 'workbenches', until: 'stopping', alsoAt: 'exit', run: ({ workbenches }) => workbenches.upkeep() },
  { name: 'engine', until: 'stopping', run: forgetLateCells },
];

export const heldWorkbenches: HeldWork<Parts<'workbenches'>> = {
  holder: HOLDER,
  isBusy: ({ workbenches }) => workbenches.isBusy,
  close: ({ workbenches }) => workbenches.close(),
};
