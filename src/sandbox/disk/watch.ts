import { pipeline, Transform, type Writable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { SECOND } from '../../base/clock.ts';
import { isDiskFull, useReserve } from '../../base/disk.ts';
import { codeOf, messageOf, TollgateError } from '../../base/errors.ts';
import type { DiskQuota, SandboxProcess } from '../driver.ts';
import type { DiskUsage } from '../volumes.ts';
import { growthAllowance, hasGrown, outOfDisk, roomInShare, roomLeft } from './allowance.ts';
import { type DiskMeter, type Measurement, sum } from './meter.ts';

/** A sandbox is checked often enough to stop a writer of this speed at its limit. */
const BYTES_PER_MS = 4 * 2 ** 20;
const CHECK_EVERY_MS = { least: 10, most: 200 };
/** Deletions elsewhere can hide writes from the meter. With less room than this, files are measured more often. */
const CLOSE_BYTES = 256 * 2 ** 20;
/** Room for the small files that programs keep in /tmp, to which the limit on a file's size applies too. */
const LEAST_FILE_BYTES = 64 * 2 ** 10;

/** What a driver hands over of a sandbox that it has started. */
export interface StartedSandbox extends Omit<SandboxProcess, 'outOfDisk'> {
  /** Ends everything in it with no time to finish. */
  kill(): void;
  /** Its processes, if they are on this machine. */
  pids?(): number[];
  /** Holds them still until what it returns is disposed of. */
  suspend?(): Disposable | undefined;
}

/** `start` must keep the sandbox from making any file larger than `fileBytes`. */
export async function startWithinQuota(
  meter: DiskMeter,
  quota: DiskQuota | undefined,
  start: (fileBytes?: number) => Promise<StartedSandbox>,
): Promise<SandboxProcess> {
  await makeRoomIfFull(meter);
  if (!quota) return { ...(await start()), outOfDisk: Promise.resolve(undefined) };
  const first = await recentMeasurement(meter, quota);
  const room = roomLeft(first.usage, quota, meter.space);
  if (room < 0 && !quota.mayStartOverLimit) throw outOfDisk(first.usage, quota, meter.space);
  const leewayBytes = growthAllowance(quota, meter.space);
  // A little more than is allowed, so that a file which reaches this is found to be over, and its writer is told why.
  const fileBytes = (room < 0 ? 0 : first.usage.bytes + room) + 2 * leewayBytes;
  const started = await start(Math.max(fileBytes, LEAST_FILE_BYTES));
  return new QuotaWatch(meter, quota, started, first, leewayBytes).process(room);
}

/** The sandbox that filled the disk must end before the reserve is freed, or it would fill that too. */
async function makeRoomIfFull({ dataDir, pendingChecks }: DiskMeter): Promise<void> {
  if (!(await isDiskFull(dataDir))) return;
  await Promise.all(Array.from(pendingChecks, (nextCheck) => nextCheck()));
  await useReserve(dataDir);
}

/** A start waits for a measurement only if the last one may be far out. */
async function recentMeasurement(meter: DiskMeter, quota: DiskQuota): Promise<Measurement> {
  await meter.sample();
  const last = meter.lastOf(quota.volumes);
  const isGood =
    last && meter.atMost(last).bytes - last.usage.bytes < roomLeft(last.usage, quota, meter.space) / 8;
  return isGood ? last : meter.measure(quota.volumes);
}

/** Stops one sandbox once its files are over what they are allowed, and have grown. */
class QuotaWatch {
  readonly #meter: DiskMeter;
  readonly #quota: DiskQuota;
  readonly #started: StartedSandbox;
  readonly #leewayBytes: number;
  #last: Measurement;
  #smallest: DiskUsage;
  #error: TollgateError | undefined;
  #isInputComplete = false;
  /** A sandbox that was suspended though another was the writer then gets to run for at least as long. */
  #restMs = 0;

  constructor(
    meter: DiskMeter,
    quota: DiskQuota,
    started: StartedSandbox,
    first: Measurement,
    leewayBytes: number,
  ) {
    this.#meter = meter;
    this.#quota = quota;
    this.#started = started;
    this.#leewayBytes = leewayBytes;
    this.#last = first;
    this.#smallest = first.usage;
  }

  process(room: number): SandboxProcess {
    const { stdin, exited } = this.#started;
    // Files that cannot be measured are not limited, so that ends the sandbox too.
    const watched = this.#untilEnded().catch((error) => {
      this.#error ??= new TollgateError(
        'sandbox_unavailable',
        `The sandbox was stopped, since its files could not be measured (${codeOf(error) ?? messageOf(error)}). Try again.`,
      );
      this.#started.kill();
    });
    const ended = Promise.allSettled([exited, watched]);
    return {
      ...this.#started,
      stdin: this.#quota.isUpload ? this.#bounded(stdin, room) : stdin,
      exited: ended.then(() => exited),
      outOfDisk: ended.then(() => this.#error),
    };
  }

  async #untilEnded(): Promise<void> {
    const ended = new AbortController();
    const { signal } = ended;
    const gone = Promise.allSettled([this.#started.exited]).then(() => ended.abort());
    using watching = new DisposableStack();
    let waiting: (() => void)[] = [];
    const nextCheck = (): Promise<void> =>
      Promise.race([gone, new Promise<void>((resolve) => waiting.push(resolve))]);
    this.#meter.pendingChecks.add(nextCheck);
    watching.defer(() => this.#meter.pendingChecks.delete(nextCheck));
    for (let hasEnded = false; !hasEnded && !this.#error; ) {
      const ms = Math.min(Math.max(this.#room() / BYTES_PER_MS, CHECK_EVERY_MS.least), CHECK_EVERY_MS.most);
      await sleep(Math.max(ms, this.#restMs), undefined, { signal }).catch(() => {});
      hasEnded = signal.aborted;
      const asked = waiting;
      waiting = [];
      await this.#check(hasEnded || asked.length > 0, hasEnded);
      if (!this.#error) for (const resolve of asked) resolve();
    }
    if (!this.#error) return;
    await gone;
    await makeRoomIfFull(this.#meter);
  }

  async #check(mustBeFresh: boolean, hasEnded: boolean): Promise<void> {
    await this.#meter.sample(mustBeFresh ? 0 : CHECK_EVERY_MS.least);
    const atMost = this.#meter.atMost(this.#last);
    const mayBeOver = this.#isTooMuch(atMost);
    if (!mayBeOver && !this.#isDue(hasEnded)) return;
    // Measuring takes long enough for a fast writer to fill a disk that is short of room.
    const isUrgent = mayBeOver && !hasEnded && roomInShare(atMost, this.#meter.space) < 0;
    using _held = isUrgent ? this.#started.suspend?.() : undefined;
    const before = this.#last.usage;
    this.#last = await this.#meter.measure(this.#quota.volumes, hasEnded ? [] : this.#started.pids?.());
    const { usage } = this.#last;
    if (usage.bytes < this.#smallest.bytes) this.#smallest = usage;
    this.#restMs = isUrgent && usage.bytes <= before.bytes ? this.#last.tookMs : 0;
    if (this.#isTooMuch(usage)) this.#stop(usage);
  }

  /** Free space can hide writing, as on a network disk that reports it late. So now and then the files are measured anyway. */
  #isDue(hasEnded: boolean): boolean {
    const { at, tookMs } = this.#last;
    const isClose = this.#room() < CLOSE_BYTES;
    if (hasEnded) return isClose;
    return (
      performance.now() - at > (isClose ? Math.max(SECOND, 20 * tookMs) : Math.max(30 * SECOND, 200 * tookMs))
    );
  }

  #room(): number {
    return roomLeft(this.#meter.atMost(this.#last), this.#quota, this.#meter.space);
  }

  #isTooMuch(usage: DiskUsage): boolean {
    const { space } = this.#meter;
    return (
      roomLeft(usage, this.#quota, space) < 0 && hasGrown(this.#smallest, usage, this.#leewayBytes, space)
    );
  }

  #stop(usage: DiskUsage): void {
    this.#error ??= outOfDisk(usage, this.#quota, this.#meter.space);
    if (!this.#quota.isUpload) this.#started.kill();
    // An upload removes what it wrote when it is asked to stop. If all of its input has arrived, it may finish.
    else if (!this.#isInputComplete) this.#started.stop();
  }

  /** An upload needs at least its own length on disk, so one that is too long is stopped before all of it arrives. */
  #bounded(stdin: Writable, room: number): Writable {
    const before = this.#last.usage;
    const { copies = 1 } = this.#quota;
    const share = roomLeft(before, { ...this.#quota, limitBytes: Infinity }, this.#meter.space);
    let bytes = 0;
    const input = new Transform({
      transform: (chunk: Buffer, _encoding, passOn) => {
        bytes += chunk.length;
        if (bytes > room || bytes * copies > share) this.#stop(sum(before, { bytes, entries: 0 }));
        if (!this.#error) passOn(null, chunk);
      },
      flush: (done) => {
        this.#isInputComplete = true;
        done();
      },
    });
    pipeline(input, stdin, () => {});
    void Promise.allSettled([this.#started.exited]).then(() => input.destroy());
    return input;
  }
}
