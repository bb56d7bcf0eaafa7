import { MINUTE } from '../../../base/clock.ts';
import type { Parts } from '../../../base/parts.ts';
import type { Chore } from '../../../base/work/chores.ts';

export const packageChores: Chore<Parts<'mcpServers'>>[] = [
  {
    name: 'packaged_servers',
    until: 'stopping',
    alsoAt: 'exit',
    run: ({ mcpServers }) => mcpServers.upkeep(),
  },
  {
    name: 'unused_packages',
    until: 'draining',
    onlyIfLongRunning: true,
    everyMs: 10 * MINUTE,
    run: ({ mcpServers }) => mcpServers.removeUnusedPackages(),
  },
];
