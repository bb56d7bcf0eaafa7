import { stringify } from 'smol-toml';
import { isContainer } from '../../../../src/base/json.ts';
import { Upload } from '../../../../src/client/calls.ts';
import { environmentTemplate } from '../../../../src/client/environment-template.ts';
import type { Environment } from '../../../../src/platform/environments/routes.ts';

export const TEMPLATE = environmentTemplate('my-agent', { guardsWrites: true });

/** Leaves out the defaults that the server filled in. Deeper down, an empty list or table has a meaning. */
export function toToml({ config }: Environment): string {
  const toml = stringify(withoutEmpty({ ...config, network: withoutEmpty(config.network) }));
  return toml.replace(/^([\w-]+ = )\[ (.*) \]$/gm, '$1[$2]');
}

function withoutEmpty(table: object): object {
  const isEmpty = (value: unknown): boolean =>
    value === null || (isContainer(value) && Object.keys(value).length === 0);
  return Object.fromEntries(Object.entries(table).filter(([, value]) => !isEmpty(value)));
}

export function tomlFile(text: string): Upload<Blob> {
  return new Upload(new Blob([text]), 'application/toml');
}
