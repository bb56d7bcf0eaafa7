import { describeBinding } from '../../egress/bindings.ts';
import { type GlobalOptions, withClient } from '../connection.ts';
import { CliError } from '../exit.ts';
import { readSecret } from '../prompts.ts';
import { note, plain, print, printTable } from '../terminal.ts';

interface SetOptions extends GlobalOptions {
  host?: string[];
  path?: string;
  method?: string[];
  header?: string;
  placeholderPrefix?: string;
  placeholderLength?: number;
}

export async function set(
  name: string,
  { host: hosts, path, method: methods, header, ...options }: SetOptions,
): Promise<void> {
  if (!hosts && (path ?? methods ?? header)) {
    throw new CliError('--path, --method and --header narrow a binding, which needs a host. Add --host.');
  }
  if (name.includes('=')) {
    throw new CliError('Give only the name. The value is asked for, or read from standard input.');
  }
  const value = await readSecret(`the value of ${name}`);
  const given = hosts?.map((host) => ({ host, path, methods, header }));
  const { placeholderPrefix: prefix, placeholderLength: length } = options;
  const shape = (prefix ?? length) === undefined ? undefined : { prefix, length };
  const { bindings } = await withClient(options, (client) => client.setSecret(name, value, given, shape));
  print(
    plain(`Saved ${name}${bindings.length > 0 ? `, for ${bindings.map(describeBinding).join(', ')}` : ''}.`),
  );
  if (bindings.length === 0) {
    note(
      'It is bound to no host, so it cannot be used yet. Set it again with --host HOST. Well-known names such as ANTHROPIC_API_KEY need none, if they are spelled exactly.',
    );
  }
}

export async function list(options: GlobalOptions): Promise<void> {
  const secrets = await withClient(options, (client) => client.listSecrets());
  printTable(
    ['NAME', 'BOUND TO', 'UPDATED'],
    secrets.map(({ name, bindings, updated_at }) => [
      name,
      bindings.map(describeBinding).join(', ') || 'nothing',
      updated_at,
    ]),
    'No secrets yet. Add one with: tollgate secrets set NAME',
  );
}

export async function remove(name: string, options: GlobalOptions): Promise<void> {
  await withClient(options, (client) => client.deleteSecret(name));
  print(plain(`Deleted ${name}.`));
}
