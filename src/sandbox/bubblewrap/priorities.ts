import { readFileSync, writeFileSync } from 'node:fs';
import { availableParallelism, getPriority, setPriority } from 'node:os';
import { stateOf, type Thread, threadsUnder, unlessEnded } from './process-tree.ts';

const EVERY_MS = 500;
/** Linux gives a thread this many times less of the processor for each step of its nice value. */
const WEIGHT_PER_STEP = 1.25;
const NICEST = 19;

/**
 * Shares the processor where there is no cgroup to do it. While the machine is short of cores, a sandbox's busy
 * threads are made nicer until together they weigh as much as one of the server's. Returns how to stop.
 */
export function shareByPriority(pid: number): () => void {
  let wasCrowded = false;
  const timer = setInterval(() => {
    const running = isProcessorShort() ? threadsUnder(pid).filter((thread) => stateOf(thread) === 'R') : [];
    // A lowered priority cannot be raised again, so a sandbox must be busy at two checks in a row.
    if (wasCrowded && running.length > 1)
      for (const thread of running) lower(thread, niceFor(running.length));
    wasCrowded = running.length > 1;
  }, EVERY_MS).unref();
  return () => clearInterval(timer);
}

function niceFor(threads: number): number {
  const steps = Math.round(Math.log(threads) / Math.log(WEIGHT_PER_STEP));
  return Math.min(getPriority() + steps, NICEST);
}

function isProcessorShort(): boolean {
  const running = /(\d+)\//.exec(readFileSync('/proc/loadavg', 'latin1'))?.[1];
  // The thread that reads this is one of them.
  return Number(running) - 1 > availableParallelism();
}

function lower({ pid, id }: Thread, nice: number): void {
  unlessEnded(() => {
    if (getPriority(id) < nice) setPriority(id, nice);
    // With autogroups, a process that has called setsid competes as a group, whose nice value is its own.
    const [, , , session] = readFileSync(`/proc/${pid}/stat`, 'latin1').split(') ').at(-1)?.split(' ') ?? [];
    const groupNice = Number(readFileSync(`/proc/${pid}/autogroup`, 'latin1').split(' ').at(-1));
    if (Number(session) === pid && groupNice < nice) writeFileSync(`/proc/${pid}/autogroup`, String(nice));
  });
}
