import { stringify } from 'smol-toml';
import { readEnvironmentFile, saveEnvironment } from '../new-session.ts';
import { type OutputOptions, report, reportList } from './output.ts';

export async function save(path: string, options: OutputOptions): Promise<void> {
  const toml = await readEnvironmentFile(path);
  return report(
    options,
    (client) => saveEnvironment(client, toml, path),
    ({ id, name, version }) => `Saved ${name} (${id}) as version ${version}.`,
  );
}

export function list(options: OutputOptions): Promise<void> {
  return reportList(
    options,
    (client) => client.environments.list(),
    {
      ID: ({ id }) => id,
      NAME: ({ name }) => name,
      VERSION: ({ version }) => version,
      HARNESS: ({ config }) => config.harness,
      UPDATED: ({ updated_at }) => updated_at,
    },
    'No environments yet. Write one with "tollgate init", and save it with: tollgate env save',
  );
}

export function show(name: string, options: OutputOptions): Promise<void> {
  return report(
    options,
    (client) => client.environments.get(name),
    ({ id, version, updated_at, config }) =>
      `# ${id}, version ${version}, saved ${updated_at}\n${stringify(config).trim()}`,
  );
}

export function remove(name: string, options: OutputOptions): Promise<void> {
  return report(
    options,
    (client) => client.environments.delete(name),
    () => `Deleted ${name}. Its sessions carry on.`,
  );
}
