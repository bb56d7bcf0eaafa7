import { stringify } from 'smol-toml';
import { confirmDeletion, dependentLines, withDependents } from '../dependents.ts';
import { findSaved, headingOf, readEnvironmentFile, saveFile, versionSeenBy } from '../environment-file.ts';
import { note } from '../terminal.ts';
import { type OutputOptions, report, reportList } from './output.ts';

export async function save(path: string, options: OutputOptions & { force?: boolean }): Promise<void> {
  const file = await readEnvironmentFile(path);
  return report(
    options,
    async (client) => {
      const existing = await findSaved(client, file);
      const seen = await versionSeenBy(file, existing);
      const advice = `Start from the saved one with "tollgate env show ${existing?.name ?? 'NAME'}", or replace it with --force.`;
      const saved = await saveFile(client, file, options.force ? undefined : seen, advice);
      const triggers = await client.environments.dependents(saved.id);
      if (triggers.length > 0) note(`These get it from their next run:${dependentLines(triggers)}`);
      return saved;
    },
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
    (environment) => `${headingOf(environment)}\n${stringify(environment.config).trim()}`,
  );
}

export function remove(name: string, options: OutputOptions & { yes?: boolean }): Promise<void> {
  return report(
    options,
    async (client) => {
      await confirmDeletion('Delete it anyway?', () => client.environments.dependents(name), options);
      return client.environments.delete(name);
    },
    ({ dependents }) =>
      withDependents(
        `Deleted ${name}. Its sessions carry on.`,
        dependents,
        'Give each another with: tollgate triggers update NAME --environment NAME',
      ),
  );
}
