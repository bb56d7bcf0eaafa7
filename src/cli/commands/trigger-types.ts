import type { TriggerTypeInfo } from '../../client/index.ts';
import { withClient } from '../connection.ts';
import { plain, print, printTable, styled } from '../terminal.ts';
import { clipped, type OutputOptions, printJson } from './output.ts';
import { asArguments, fieldsOf, typesOf } from './tool-arguments.ts';

const DESCRIPTION_WIDTH = 70;

export async function types(name: string | undefined, options: OutputOptions): Promise<void> {
  const found = await withClient<TriggerTypeInfo | TriggerTypeInfo[]>(options, (client) =>
    name && /_.*_/.test(name) ? client.triggers.type(name) : client.triggers.types({ toolkit: name }),
  );
  if (options.json) return printJson(found);
  if (!Array.isArray(found)) return describe(found);
  printTable(
    ['TYPE', 'BY', 'FIRES WHEN'],
    found.map(({ slug, type, description }) => [
      slug,
      type === 'webhook' ? 'poll, webhook' : 'poll',
      clipped(description, DESCRIPTION_WIDTH),
    ]),
    'That app has no triggers. See those that do with: tollgate triggers types',
  );
}

function describe({ slug, description, instructions, config, payload }: TriggerTypeInfo): void {
  print(styled('bold', slug));
  print(plain(`${description}\n${instructions}`));
  for (const [heading, schema] of Object.entries({ CONFIG: config, FIELD: payload })) {
    const required = [schema.required].flat();
    print();
    printTable(
      [heading, 'TYPE', heading === 'CONFIG' ? 'REQUIRED' : 'ALWAYS', 'DESCRIPTION'],
      Array.from(fieldsOf(asArguments(schema)), ([key, field]) => [
        key,
        typesOf(field).join(' or '),
        required.includes(key) ? 'yes' : '',
        `${field.description ?? ''}${field.default === undefined ? '' : ` Default: ${field.default}.`}`.trim(),
      ]),
      'None.',
    );
  }
}
