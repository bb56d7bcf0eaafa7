/**
 * By default on a large machine, V8 keeps some 200 MB for garbage. Its smallest young generation would cost
 * a busy server a fifth of its speed.
 */
export const HEAP_FLAGS = ['--max-semi-space-size=16', '--heap-growing-percent=30'];
