import { z } from 'zod';

/** Money is stored and added up as whole millionths of a dollar, and is a decimal only on the wire. */
const MICROS_PER_USD = 1_000_000;

export const usdAmount = z.number().min(0).max(1_000_000_000);

export function toMicros(usd: number): number {
  return Math.round(usd * MICROS_PER_USD);
}

export function toUsd(micros: number): number {
  return micros / MICROS_PER_USD;
}
