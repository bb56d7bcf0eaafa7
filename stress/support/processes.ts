import { readdirSync, readFileSync } from 'node:fs';
import { sum } from './report.ts';

const MS_PER_TICK = 10;

/** Empty if the process has just ended. */
function read(pid, file) {
  try {
    return readFileSync(`/proc/${pid}/${file}`, 'utf8');
  } catch {
    return '';
  }
}

const statOf = (pid) =>
  read(pid, 'stat')
    .replace(/^.*\) /s, '')
    .split(' ')
    .map(Number);

export function descendantsOf(pid) {
  const all = readdirSync('/proc').filter((name) => /^\d+$/.test(name));
  const byParent = Map.groupBy(all.map(Number), (each) => statOf(each)[1]);
  const below = (parent) => (byParent.get(parent) ?? []).flatMap((child) => [child, ...below(child)]);
  return below(pid);
}

/** User and system time of a process and all below it, living or dead. */
export function cpuMsOf(pid) {
  return sum([pid, ...descendantsOf(pid)].flatMap((each) => statOf(each).slice(11, 15))) * MS_PER_TICK;
}

/** In MB, with each shared page divided among those that share it. */
export const shareOfMemory = (pid) =>
  Number(/^Pss:\s+(\d+)/m.exec(read(pid, 'smaps_rollup'))?.[1] ?? 0) / 1024;

export const openFilesOf = (pid) => readdirSync(`/proc/${pid}/fd`).length;
