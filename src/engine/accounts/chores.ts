import type { Chore } from '../../base/work/chores.ts';
import type { Engine } from '../engine.ts';
import { resumeRefreshes } from './interrupted-refreshes.ts';
import { expireLinks } from './links/links.ts';

export const accountChores: Chore<Engine>[] = [
  { name: 'engine', until: 'stopping', alsoAt: 'start', run: resumeRefreshes },
  { name: 'engine', until: 'stopping', run: expireLinks },
];
