const SHOWN = 8;

/** A claim holds if nothing was found against it. One that fails fails the run. */
export function claim(name, counterexamples) {
  const { length } = counterexamples;
  console.log(length === 0 ? `met    ${name}` : `MISSED ${name} (${length})`);
  for (const each of [...new Set(counterexamples)].slice(0, SHOWN))
    console.log(`         ${each.slice(0, 400)}`);
  if (length > 0) process.exitCode = 1;
}

/** For a claim about one thing: `found` is shown if it does not hold. */
export function claimThat(name, holds, found) {
  claim(name, holds ? [] : [typeof found === 'string' ? found : String(JSON.stringify(found))]);
}

export const sum = (numbers) => numbers.reduce((total, each) => total + each, 0);
