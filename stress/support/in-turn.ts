import { median } from '../../bench/support/report.ts';
import { option } from './options.ts';

const ROUNDS = option('rounds', 100);
const WARM_UP_ROUNDS = Math.ceil(ROUNDS / 3);

/** The median time of `send` on each side. They take turns to go first. */
export async function timesOf(send, sides) {
  const times = sides.map(() => []);
  for (let round = 0; round < WARM_UP_ROUNDS + ROUNDS; round++) {
    for (const at of round % 2 === 0 ? [0, 1] : [1, 0]) {
      const startedAt = performance.now();
      await send(sides[at]);
      times[at].push(performance.now() - startedAt);
    }
  }
  return times.map((all) => median(all.slice(WARM_UP_ROUNDS)));
}
