const format = (value) => Number(value.toPrecision(3)).toLocaleString('en', { maximumFractionDigits: 4 });

export function figure(name, value, unit = '') {
  console.log(`  ${name}: ${format(value)} ${unit}`.trimEnd());
}

/** A missed target fails the run. */
export function target(name, value, { atLeast, atMost, unit = '' }) {
  const isMet = atLeast === undefined ? value <= atMost : value >= atLeast;
  const bound = atLeast === undefined ? `at most ${atMost}` : `at least ${atLeast}`;
  console.log(`${isMet ? 'met   ' : 'MISSED'} ${name}: ${`${format(value)} ${unit}`.trimEnd()} (${bound})`);
  if (!isMet) process.exitCode = 1;
}

export function median(values) {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[Math.floor((sorted.length - 1) / 2)] + sorted[Math.floor(sorted.length / 2)]) / 2;
}

export async function millisecondsOf(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}
