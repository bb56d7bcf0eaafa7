import type { Chore } from '../../base/work/chores.ts';
import type { Engine } from '../engine.ts';
import { forgetLateCells } from './late-cells.ts';

export const workbenchChores: Chore<Engine>[] = [
  // Also at exit, so that the files of a session which has just ended do not wait for the next start.
  { name: 'workbenches', until: 'stopping', alsoAt: 'exit', run: ({ workbenches }) => workbenches.upkeep() },
  { name: 'engine', until: 'stopping', run: forgetLateCells },
];
