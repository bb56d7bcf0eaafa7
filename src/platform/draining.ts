import { TollgateError } from '../base/errors.ts';
import type { Platform } from './platform.ts';

export function refuseIfDraining({ draining }: Platform): void {
  if (!draining.aborted) return;
  throw new TollgateError(
    'server_draining',
    'This server is stopping. Try again: another replica will answer, or this one once it is back.',
    { headers: { 'retry-after': '1' } },
  );
}
