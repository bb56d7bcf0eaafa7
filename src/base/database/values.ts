/**
 * PostgreSQL refuses NUL in text, and SQLite's functions stop at it. So both store NUL as U+0001 U+0001, and U+0001
 * as U+0001 U+0002, which loses nothing and keeps the order. Only the two drivers see this form.
 */
const ESCAPE = '\x01';

/** Every number column is whole. PostgreSQL would refuse a fraction, or an app's "expires in 1e30 seconds". */
function toWhole(value: number): number {
  return Math.round(Math.min(Math.max(value, Number.MIN_SAFE_INTEGER), Number.MAX_SAFE_INTEGER));
}

export function toStored(value: unknown): unknown {
  if (typeof value === 'number') return toWhole(value);
  if (typeof value !== 'string' || !(value.includes('\0') || value.includes(ESCAPE))) return value;
  return value.replaceAll(ESCAPE, '\x01\x02').replaceAll('\0', '\x01\x01');
}

export function fromStored(text: string): string {
  if (!text.includes(ESCAPE)) return text;
  return text.replaceAll('\x01\x01', '\0').replaceAll('\x01\x02', ESCAPE);
}
