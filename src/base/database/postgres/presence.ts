import { keyIdOf } from '../../cipher.ts';
import { TollgateError } from '../../errors.ts';
import { PRESENCE_LOCK } from '../maintenance.ts';

type Run = (text: string) => Promise<{ rows: { value: string }[] }>;

/**
 * What each new connection does first. While it is open no key can be rotated, and it is refused if the server's key
 * was rotated while the server had none open. So nothing is ever written under a retired key.
 */
export async function admit(run: Run, keyId: string | undefined): Promise<void> {
  await run(`select pg_advisory_lock_shared(${PRESENCE_LOCK})`);
  if (!keyId) return;
  const { rows } = await run('select value from installation');
  if (rows.some(({ value }) => keyIdOf(value) === keyId)) return;
  throw new TollgateError(
    'database_unavailable',
    'The master key was rotated while this server was cut off from its database. Ask the operator to restart it with the new key.',
  );
}
