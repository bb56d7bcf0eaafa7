import type { SecretInfo } from '../../client/index.ts';
import { describeBinding } from '../../egress/bindings.ts';
import { confirmDeletion, withDependents } from '../dependents.ts';
import { CliError } from '../exit.ts';
import { readSecret } from '../prompts.ts';
import { note, plain, print } from '../terminal.ts';
import { readAwsCredentials } from './aws-credentials.ts';
import { type OutputOptions, report, reportList } from './output.ts';

interface SetOptions extends OutputOptions {
  host?: string[];
  path?: string;
  method?: string[];
  header?: string;
  query?: string;
  inPath?: true;
  aws?: true;
  service?: string[];
  region?: string[];
  allowMinting?: true;
  placeholderPrefix?: string;
  placeholderLength?: number;
}

export async function set(name: string, options: SetOptions): Promise<void> {
  const given = bindingsIn(options);
  if (name.includes('=')) {
    throw new CliError('Give only the name. The value is asked for, or read from standard input.');
  }
  const value = options.aws
    ? { aws: await readAwsCredentials() }
    : { value: await readSecret(`the value of ${name}`) };
  const { placeholderPrefix: prefix, placeholderLength: length } = options;
  const shape = (prefix ?? length) === undefined ? undefined : { prefix, length };
  await report(
    options,
    async (client) => {
      const before = given && (await client.secrets.list()).find((secret) => secret.name === name);
      const saved = await client.secrets.set({ name, ...value, bindings: given, placeholder: shape });
      const now = saved.bindings.map(describeBinding);
      const dropped = before?.bindings.map(describeBinding).filter((binding) => !now.includes(binding));
      if (dropped?.length) note(`This replaces its binding to ${dropped.join(', ')}.`);
      return saved;
    },
    printSaved,
  );
}

function bindingsIn(options: SetOptions): SecretInfo['bindings'] | undefined {
  const { host: hosts, path, method: methods, header, query, inPath: in_path } = options;
  const { service: services, region: regions, allowMinting: allow_minting } = options;
  const aws = (services ?? regions ?? allow_minting) && { services, regions, allow_minting };
  if (aws && !options.aws)
    throw new CliError('--service, --region and --allow-minting are for AWS credentials. Add --aws.');
  if (!hosts && (path ?? methods ?? header ?? query ?? in_path ?? aws)) {
    throw new CliError(
      'Options such as --path and --header narrow a binding, which needs a host. Add --host.',
    );
  }
  return hosts?.map((host) => ({ host, path, methods, header, query, in_path, aws }));
}

function printSaved({ name, bindings }: SecretInfo): void {
  print(
    plain(`Saved ${name}${bindings.length > 0 ? `, for ${bindings.map(describeBinding).join(', ')}` : ''}.`),
  );
  if (bindings.length === 0) {
    note(
      'It is bound to no host, so it can only be the secret of a repository or an MCP server. For any other use, set it again with --host HOST. Well-known names such as ANTHROPIC_API_KEY need none, if they are spelled exactly.',
    );
  }
}

export function list(options: OutputOptions): Promise<void> {
  return reportList(
    options,
    (client) => client.secrets.list(),
    {
      NAME: ({ name }) => name,
      'BOUND TO': ({ bindings }) => bindings.map(describeBinding).join(', ') || 'nothing',
      UPDATED: ({ updated_at }) => updated_at,
    },
    'No secrets yet. Add one with: tollgate secrets set NAME',
  );
}

export function remove(name: string, options: OutputOptions & { yes?: boolean }): Promise<void> {
  return report(
    options,
    async (client) => {
      await confirmDeletion('Delete it anyway?', () => client.secrets.dependents(name), options);
      return client.secrets.delete(name);
    },
    ({ dependents }) =>
      withDependents(`Deleted ${name}.`, dependents, 'They work again once a secret of that name is set.'),
  );
}
