import { parseArgs } from 'node:util';

const { values } = parseArgs({ strict: false });

/** The number given as `--name=N`. */
export function option(name, byDefault) {
  const value = Number(values[name] ?? byDefault);
  if (value > 0 && values[name] !== true) return value;
  throw new Error(`--${name} must be a number above zero, as in --${name}=${byDefault}.`);
}

/** `--database=sqlite` or `--database=postgresql` leaves the other out. */
export const DATABASES = ['SQLite', 'PostgreSQL'].filter(
  (name) => name.toLowerCase() === (values.database ?? name.toLowerCase()),
);
if (DATABASES.length === 0) throw new Error('--database must be sqlite or postgresql.');
