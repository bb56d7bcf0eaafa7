import type { AllParts, Parts } from '../base/parts.ts';
import { Secret } from './secret.ts';

/** The server's variables that hold credentials, trimmed. A blank one is left out. */
export type SecretVariables = Partial<Record<string, Secret>>;

declare module '../base/parts.ts' {
  interface AllParts {
    secretVariables: SecretVariables;
  }
}

/** These open every credential, and only the server's start needs them. */
const WITHHELD = ['TOLLGATE_MASTER_KEY', 'TOLLGATE_NEW_MASTER_KEY', 'TOLLGATE_DATABASE_URL'];

/** Divides the server's environment, so that no subject gets a credential as text. */
export function splitVariables(
  all: AllParts['variables'],
  secretNames: string[],
): Parts<'variables' | 'secretVariables'> {
  const [variables, secretVariables]: [AllParts['variables'], SecretVariables] = [{ ...all }, {}];
  for (const name of secretNames) {
    const value = all[name]?.trim();
    if (value) secretVariables[name] = new Secret(value);
  }
  for (const name of [...secretNames, ...WITHHELD]) delete variables[name];
  return { variables, secretVariables };
}

/** Undefined unless the variable holds a key that can be sent. */
export function keyIn(secretVariables: SecretVariables, name: string): Secret | undefined {
  const key = secretVariables[name];
  return key?.fitsInHeader ? key : undefined;
}
