import type { Chore } from '../../base/work/chores.ts';
import { resumeRefreshes } from './interrupted-refreshes.ts';
import { expireLinks } from './links/links.ts';
import type { RefreshParts } from './refresh.ts';

export const accountChores: Chore<RefreshParts>[] = [
  { name: 'engine', until: 'stopping', alsoAt: 'start', run: resumeRefreshes },
  { name: 'engine', until: 'stopping', run: expireLinks },
];
