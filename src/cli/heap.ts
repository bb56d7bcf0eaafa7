/**
 * Left to itself on a large machine, V8 keeps some 200 MB for garbage. Its smallest young generation would cost
 * a busy server a fifth of its speed.
 */
const HEAP_FLAGS = ['--max-semi-space-size=16', '--heap-growing-percent=30'];

/** V8 reads these flags only as it starts, so the process starts again, with the same id. An operator's own choice stands. */
export function restartWithSmallHeap(): void {
  const { execPath, execArgv, argv, env, platform } = process;
  const isChosen = /--max[-_]semi[-_]space[-_]size/.test([...execArgv, env.NODE_OPTIONS].join(' '));
  if (isChosen || platform === 'win32') return;
  process.execve?.(execPath, [execPath, ...HEAP_FLAGS, ...execArgv, ...argv.slice(1)], env);
}
