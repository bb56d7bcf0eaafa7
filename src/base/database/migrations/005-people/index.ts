import type { Database } from '../../database.ts';
import { runScript } from '../script.ts';
import { callFiling } from './call-filing.ts';
import { endpoint } from './endpoint.ts';
import { history } from './history.ts';
import { mcpClients } from './mcp-clients.ts';
import { owners } from './owners.ts';
import { people } from './people.ts';
import { personalAccounts } from './personal-accounts.ts';
import { removal } from './removal.ts';
import { signIn } from './sign-in.ts';
import { toolCalls } from './tool-calls.ts';

/** Each subject's `rows.ts` says what its columns mean. */
const SCRIPTS = [
  // Each comes after those whose tables it names.
  people,
  history,
  owners,
  endpoint,
  signIn,
  personalAccounts,
  removal,
  toolCalls,
  callFiling,
  mcpClients,
];

export function peopleAndRecord(db: Database): Promise<void> {
  return runScript(db, SCRIPTS.join(''));
}
