import type { ApiKey } from '../../tenancy/wire.ts';
import { agrees } from '../prompts.ts';
import { counted, note, print } from '../terminal.ts';
import { type OutputOptions, printList, report, reportList } from './output.ts';

interface KeyOptions extends OutputOptions {
  workspace?: string;
  person?: string;
}

export function createKey(
  name: string,
  options: KeyOptions & { kind: 'member' | 'admin' | 'operator' },
): Promise<void> {
  return report(
    options,
    (client) =>
      client.keys.create({
        name,
        kind: options.kind,
        person_id: options.person,
        workspace_id: options.workspace,
      }),
    ({ id, kind, key, person_email }) => {
      print(key);
      note(
        `Made the ${kind} key ${id}${person_email ? ` for ${person_email}` : ''}. Keep it now: it is not shown again.`,
      );
    },
  );
}

export function listKeys(options: KeyOptions & { issuedBy?: string; ofSessions?: boolean }): Promise<void> {
  const { workspace, issuedBy, ofSessions, person } = options;
  const query = { workspace_id: workspace, issued_by: issuedBy, of_sessions: ofSessions, person_id: person };
  return report(
    options,
    (client) => client.keys.list(query),
    (keys) =>
      printList(
        keys,
        {
          ID: ({ id }) => id,
          NAME: ({ name }) => name,
          KIND: ({ kind }) => kind,
          ...(keys.some(({ person_id }) => person_id) && { PERSON: ({ person_email }) => person_email }),
          CREATED: ({ created_at }) => created_at,
          ...(keys.some(({ expires_at }) => expires_at) && { EXPIRES: ({ expires_at }) => expires_at }),
          'ISSUED BY': ({ issued_by }) => issued_by,
        },
        'No keys.',
      ),
  );
}

export function revokeKey(
  id: string,
  { workspace, withIssued, ...options }: KeyOptions & { withIssued?: boolean },
): Promise<void> {
  let issued: ApiKey[] = [];
  return report(
    options,
    async (client) => {
      if (!withIssued) issued = await client.keys.list({ workspace_id: workspace, issued_by: id });
      if (issued.length > 0)
        note(`It issued:\n${issued.map((key) => `  ${key.id}  ${key.kind}  ${key.name}`).join('\n')}`);
      const with_issued =
        withIssued || (issued.length > 0 && !options.json && (await agrees('Revoke those too?', false)));
      return client.keys.revoke(id, { workspace_id: workspace, with_issued });
    },
    ({ revoked_issued: { length } }) => {
      print(length > 0 ? `Revoked ${id}, and ${counted(length, 'key')} that it issued.` : `Revoked ${id}.`);
      if (length > 0 || issued.length === 0) return;
      const where = workspace ? ` --workspace ${workspace}` : '';
      note(
        `The keys that it issued still work. End them with: tollgate keys revoke ${id} --with-issued${where}`,
      );
    },
  );
}

export function createWorkspace(name: string, options: OutputOptions): Promise<void> {
  return report(
    options,
    (client) => client.workspaces.create({ name }),
    ({ id, api_key }) => {
      print(api_key.key);
      note(`Made the workspace ${id}, with that admin key. Keep it now: it is not shown again.`);
    },
  );
}

export function listWorkspaces(options: OutputOptions): Promise<void> {
  return reportList(
    options,
    (client) => client.workspaces.list(),
    { ID: ({ id }) => id, NAME: ({ name }) => name, CREATED: ({ created_at }) => created_at },
    'No workspaces.',
  );
}
