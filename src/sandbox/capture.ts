import type { Readable } from 'node:stream';
import type { SandboxProcess } from './driver.ts';

export interface Captured {
  exitCode: number;
  stdout: string;
  stderr: string;
  /** One of the outputs had more than was kept. */
  truncated: boolean;
}

/** Runs a process to its end, keeping the first `maxBytes` of each output. */
export async function capture(process: SandboxProcess, stdin: string, maxBytes: number): Promise<Captured> {
  process.stdin.end(stdin);
  const [stdout, stderr, exitCode] = await Promise.all([
    readHead(process.stdout, maxBytes),
    readHead(process.stderr, maxBytes),
    process.exited,
  ]);
  return {
    exitCode,
    stdout: stdout.text,
    stderr: stderr.text,
    truncated: stdout.truncated || stderr.truncated,
  };
}

/** Reads to the end, so that the writer never blocks, and keeps only the beginning. */
export async function readHead(
  output: Readable,
  maxBytes: number,
): Promise<{ text: string; truncated: boolean }> {
  const kept: Buffer[] = [];
  let total = 0;
  for await (const chunk of output as AsyncIterable<Buffer>) {
    if (total < maxBytes) kept.push(chunk.subarray(0, maxBytes - total));
    total += chunk.length;
  }
  return { text: Buffer.concat(kept).toString(), truncated: total > maxBytes };
}
