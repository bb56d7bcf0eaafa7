import { hash } from 'node:crypto';
import { option } from './options.ts';

const SEED = option('seed', 1);

/** Choices that depend only on `--seed` and `name`, however the work of different names interleaves. */
export function randomFor(name) {
  let draws = 0;
  const fraction = () => hash('sha256', `${SEED} ${name} ${draws++}`, 'buffer').readUInt32BE() / 2 ** 32;
  const between = (least, most) => least + Math.floor(fraction() * (most - least + 1));
  return { fraction, between, pick: (choices) => choices[between(0, choices.length - 1)] };
}
