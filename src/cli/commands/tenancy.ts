import { note, print, printTable } from '../terminal.ts';
import { type OutputOptions, report } from './output.ts';

export function createKey(
  name: string,
  options: OutputOptions & { kind: 'member' | 'admin' | 'operator' },
): Promise<void> {
  return report(
    options,
    (client) => client.keys.create({ name, kind: options.kind }),
    ({ id, kind, key }) => {
      print(key);
      note(`Made the ${kind} key ${id}. Keep it now: it is not shown again.`);
    },
  );
}

export function listKeys(options: OutputOptions): Promise<void> {
  return report(
    options,
    (client) => client.keys.list(),
    (keys) =>
      printTable(
        ['ID', 'NAME', 'KIND', 'CREATED'],
        keys.map(({ id, name, kind, created_at }) => [id, name, kind, created_at]),
        'No keys.',
      ),
  );
}

export function revokeKey(id: string, options: OutputOptions): Promise<void> {
  return report(
    options,
    (client) => client.keys.revoke(id),
    () => print(`Revoked ${id}.`),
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
  return report(
    options,
    (client) => client.workspaces.list(),
    (workspaces) =>
      printTable(
        ['ID', 'NAME', 'CREATED'],
        workspaces.map(({ id, name, created_at }) => [id, name, created_at]),
        'No workspaces.',
      ),
  );
}
