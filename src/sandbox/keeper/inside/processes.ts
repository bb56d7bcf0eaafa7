import { readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';

const TIME_TO_END_MS = 2000;
const POLL_MS = 20;

interface Process {
  pid: number;
  parent: number;
  session: number;
}

/** Gives a function that lists a command's processes: those of its session, and all that descend from them. */
export function trackCommand(leader: number): () => number[] {
  // A process is remembered, since it loses its place in the tree when its parent ends.
  const members = new Set([leader]);
  return () => {
    const all = liveProcesses();
    for (const member of members) {
      for (const { pid, parent, session } of all)
        if (parent === member || session === member) members.add(pid);
    }
    return all.flatMap(({ pid }) => (members.has(pid) ? pid : []));
  };
}

/** The driver's own helpers are older than the keeper, or in its session. */
export function startedByCommands(): number[] {
  const all = liveProcesses();
  const own = all.find(({ pid }) => pid === process.pid)?.session;
  return all.flatMap(({ pid, session }) => (pid > process.pid && session !== own ? pid : []));
}

/** Asks the processes to end, and kills those that have not shortly after. */
export async function endAll(list: () => number[]): Promise<void> {
  signalAll(list(), 'SIGTERM');
  await untilGone(list);
  signalAll(list(), 'SIGKILL');
}

/** Gives them no chance to end what they started in other sessions. */
export function killSession(leader: number): void {
  signalAll(
    liveProcesses().flatMap(({ pid, session }) => (session === leader ? pid : [])),
    'SIGKILL',
  );
}

/** Gives up after a moment. */
export async function untilGone(list: () => number[]): Promise<void> {
  const deadline = performance.now() + TIME_TO_END_MS;
  while (list().length > 0 && performance.now() < deadline) await sleep(POLL_MS);
}

/** The terminal that the oldest of these processes reads from, among those that read from one. */
export function terminalOf(pids: number[]): string | undefined {
  return pids
    .map((pid) => unlessEnded(() => readlinkSync(`/proc/${pid}/fd/0`)))
    .find((path) => path?.startsWith('/dev/pts/'));
}

function signalAll(pids: number[], signal: NodeJS.Signals): void {
  for (const pid of pids) unlessEnded(() => process.kill(pid, signal));
}

function liveProcesses(): Process[] {
  const pids = readdirSync('/proc').map(Number).filter(Number.isInteger);
  return pids
    .sort((a, b) => a - b)
    .flatMap((pid) => {
      const stat = unlessEnded(() => readFileSync(`/proc/${pid}/stat`, 'latin1')) ?? '';
      const [state, parent, , session] = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
      return state && state !== 'Z' ? { pid, parent: Number(parent), session: Number(session) } : [];
    });
}

/** A process can end at any moment, and its files under /proc go with it. */
function unlessEnded<Result>(use: () => Result): Result | undefined {
  try {
    return use();
  } catch {
    return undefined;
  }
}
