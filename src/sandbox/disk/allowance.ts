import { diskFull } from '../../base/database/failures.ts';
import { type DiskSpace, roomIn } from '../../base/disk.ts';
import { TollgateError } from '../../base/errors.ts';
import { formatBytes } from '../../base/limits.ts';
import type { DiskQuota, Finding } from '../driver.ts';
import type { DiskUsage } from '../volumes.ts';

const MB = 2 ** 20;

/**
 * On a disk that is too small for every limit, files may take this many times what is still spare. So the largest
 * writer is stopped first, and always leaves room for the smaller ones.
 */
const TIMES_THE_SPARE = 3;

/** What sandboxes leave to the database. */
function keptFree({ totalBytes }: DiskSpace): number {
  return Math.min(512 * MB, totalBytes / 10);
}

/** Many small files use a disk up by its inodes. */
function weightOf({ bytes, entries }: DiskUsage, { bytesPerInode }: DiskSpace): number {
  return Math.max(bytes, entries * bytesPerInode);
}

export function roomInShare(usage: DiskUsage, space: DiskSpace): number {
  const [weight, room] = [weightOf(usage, space), roomIn(space)];
  // Each byte that is written is also one byte less that is spare.
  const ofTheSpare = (TIMES_THE_SPARE * (room - keptFree(space)) - weight) / (TIMES_THE_SPARE + 1);
  // With nothing spare, a session that is tiny beside the free space can still work.
  return Math.max(ofTheSpare, room / 16 - weight);
}

/** How much more may be written. Negative if the files are over their limit or their share of the disk. */
export function roomLeft(usage: DiskUsage, { limitBytes }: DiskQuota, space: DiskSpace): number {
  return Math.min(limitBytes - usage.bytes, roomInShare(usage, space));
}

/** How much files that are over their limit may still grow. Even a clean-up writes a little, such as shell history. */
export function growthAllowance({ limitBytes }: DiskQuota, space: DiskSpace): number {
  return Math.min(MB, limitBytes / 16, roomIn(space) / 16);
}

export function hasGrown(from: DiskUsage, to: DiskUsage, byBytes: number, space: DiskSpace): boolean {
  return weightOf({ bytes: to.bytes - from.bytes, entries: to.entries - from.entries }, space) > byBytes;
}

export function outOfDisk(usage: DiskUsage, quota: DiskQuota, space: DiskSpace): TollgateError {
  const { limitBytes, setting, files, remedy } = quota;
  // These files are not the cause, and deleting them would not help.
  if (roomIn(space) < MB && weightOf(usage, space) < MB) return diskFull(undefined);
  return new TollgateError(
    'out_of_disk',
    limitBytes - usage.bytes <= roomInShare(usage, space)
      ? `${files} reached the disk limit of ${formatBytes(limitBytes)}. ${remedy}, or have the operator raise ${setting}.`
      : `${files} reached the most that the server's disk can spare, which is less than ${setting}: it has ${formatBytes(roomIn(space))} free. ${remedy}, or have the operator free some space.`,
  );
}

export function diskFinding(limitBytes: number, space: DiskSpace): Finding {
  const name = 'disk limit';
  const how = `by measuring, with ${formatBytes(keptFree(space))} kept for the database. A hard limit for one file only: many can pass it briefly.`;
  const room = Math.max(roomInShare({ bytes: 0, entries: 0 }, space), 0);
  if (room >= limitBytes)
    return { name, status: 'ok', detail: `${formatBytes(limitBytes)} for each session, ${how}` };
  return {
    name,
    status: 'warning',
    detail: `${formatBytes(Math.floor(room))} for the next session, ${how}`,
    fix: `The disk has too little free for limits.sandbox_disk_bytes, which is ${formatBytes(limitBytes)}. Free some space.`,
  };
}
