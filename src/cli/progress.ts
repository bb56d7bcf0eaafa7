import { styleText } from 'node:util';
import { note } from './terminal.ts';

const FRAMES = '⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏';
const FRAME_MS = 120;
const CLEAR_LINE = '\r\u001b[K';

/** Says what is being done. At a terminal, a line below it also shows that it still is, and for how long. */
export async function withProgress<Result>(doing: string, work: () => Promise<Result>): Promise<Result> {
  const { stderr } = process;
  note(doing);
  if (!stderr.isTTY || process.env.TERM === 'dumb') return work();
  const startedAt = performance.now();
  const timer = setInterval(() => {
    const elapsed = performance.now() - startedAt;
    const frame = FRAMES[Math.floor(elapsed / FRAME_MS) % FRAMES.length];
    const text = styleText('dim', `${frame} ${Math.floor(elapsed / 1000)} s`, { stream: stderr });
    // The cursor is left at the start, so that any other message overwrites it.
    stderr.write(`${CLEAR_LINE}${text}\r`);
  }, FRAME_MS);
  try {
    return await work();
  } finally {
    clearInterval(timer);
    stderr.write(CLEAR_LINE);
  }
}
