import { TollgateError } from '../../base/errors.ts';
import { formatBytes, type Limits } from '../../base/limits.ts';
import type { Reference } from './reference.ts';

/** `why` gives the cause and the fix. It never quotes a registry, which could repeat a login. */
export function cannotPull({ name, tag, digest }: Reference, why: string): TollgateError {
  const image = digest ? `${name}@${digest}` : `${name}:${tag}`;
  return new TollgateError('image_unavailable', `The image ${image} could not be pulled. ${why}`, {
    param: 'image',
  });
}

/** `usedBytes` is what the images of sessions that are at work take. */
export function cacheFull({ name }: Reference, limits: Limits, usedBytes = 0): TollgateError {
  const [others, wait] =
    usedBytes > 0
      ? [`, beside ${formatBytes(usedBytes)} that sessions are using now`, 'wait for them, ']
      : ['', ''];
  return new TollgateError(
    'out_of_disk',
    `The image ${name} does not fit in the ${formatBytes(limits.image_cache_bytes)} that the server keeps for images${others}. ` +
      `Use a smaller one, ${wait}or have the operator raise limits.image_cache_bytes.`,
  );
}
