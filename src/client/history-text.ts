// How the CLI and the dashboard word an entry of the history.
import type { HistoryEntry } from '../tenancy/history/routes.ts';

export const SUBJECT_WORDS: Record<HistoryEntry['subject_type'], string> = {
  environment: 'environment',
  secret: 'secret',
  account: 'account',
  auth_config: 'auth config',
  key: 'key',
  client: 'MCP client',
  person: 'person',
};

const VERBS: Record<HistoryEntry['action'], string> = {
  created: 'added',
  changed: 'changed',
  deleted: 'removed',
};

export function authorOf({ person_email, key_name }: HistoryEntry): string {
  return person_email ?? (key_name === null ? 'The server' : `The key "${key_name}"`);
}

export function headlineOf({ action, subject_type, subject_name }: HistoryEntry): string {
  return `${VERBS[action]} the ${SUBJECT_WORDS[subject_type]} ${subject_name}`;
}
