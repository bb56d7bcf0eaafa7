import type { Tollgate, ToolInfo } from '../../client/index.ts';
import { awaitsAccount, VENDOR_MEANING } from '../../client/toolkit-words.ts';
import { withClient } from '../connection.ts';
import { CliError, EXIT } from '../exit.ts';
import { note, plain, print, styled } from '../terminal.ts';
import { type Columns, clipped, type OutputOptions, printJson, printList } from './output.ts';
import { argumentsFrom, fieldsOf, typesOf } from './tool-arguments.ts';

const DESCRIPTION_WIDTH = 80;
const EFFECTS = {
  readOnlyHint: 'read',
  createHint: 'create',
  updateHint: 'update',
  destructiveHint: 'destroy',
};

export async function search(
  words: string[],
  { toolkit, limit, ...options }: OutputOptions & { toolkit?: string[]; limit: number },
): Promise<void> {
  const query = words.join(' ').trim() || undefined;
  if (!query && !toolkit)
    throw new CliError(
      'Say what you want to do, as in "tollgate tools search open an issue", or give --toolkit.',
    );
  const { items, total_items, message } = await withClient(options, async (client) => {
    const found = await client.tools.search({ query, toolkits: toolkit, limit });
    return { ...found, message: found.message ?? (await whyUnlisted(client, toolkit)) };
  });
  const columns: Columns<ToolInfo> = {
    SLUG: ({ slug }) => slug,
    EFFECT: effectOf,
    DESCRIPTION: ({ description }) => clipped(description, DESCRIPTION_WIDTH),
  };
  const ifEmpty = 'No tool matches. Try other words, or see the apps with: tollgate toolkits list';
  if (options.json) printJson(items);
  else if (items.length > 0 || !message) printList(items, columns, ifEmpty);
  if (message) note(message);
  if (!options.json && !query && total_items > items.length)
    note(`${items.length} of ${total_items}. See more with --limit.`);
}

async function whyUnlisted(client: Tollgate, slugs: string[] = []): Promise<string> {
  const toolkits = await Promise.all(
    slugs.flatMap((each) => each.split(',')).map((slug) => client.toolkits.get(slug)),
  );
  return toolkits
    .filter(awaitsAccount)
    .map(
      ({ name, slug }) => `The tools of ${name} appear once it is connected. Run: tollgate connect ${slug}`,
    )
    .join('\n');
}

function effectOf({ tags }: ToolInfo): string {
  return Object.entries(EFFECTS)
    .flatMap(([tag, word]) => (tags.includes(tag) ? word : []))
    .join(', ');
}

export async function show(slug: string, options: OutputOptions): Promise<void> {
  const tool = await withClient(options, (client) => client.tools.get(slug));
  if (options.json) return printJson(tool);
  print(`${styled('bold', tool.slug)} ${plain(`(${tool.toolkit.name}; ${effectOf(tool)})`)}`);
  print(plain(tool.description));
  print(
    `Kind: ${tool.kind}. ${tool.kind === 'vendor_mcp' ? `${VENDOR_MEANING}.` : `Evidence: ${tool.evidence}.`}`,
  );
  if (tool.scopes.length > 0) print(plain(`Scopes: ${tool.scopes.join(', ')}`));
  print();
  const required = [tool.input_parameters.required].flat();
  printList(
    [...fieldsOf(tool.input_parameters)],
    {
      ARGUMENT: ([key]) => key,
      TYPE: ([, field]) => typesOf(field).join(' or ') || 'any',
      REQUIRED: ([key]) => (required.includes(key) ? 'yes' : ''),
      DESCRIPTION: ([, field]) =>
        [
          field.description?.replace(/\s+/g, ' '),
          field.enum && `One of: ${field.enum.join(', ')}.`,
          field.default !== undefined && `Default: ${JSON.stringify(field.default)}.`,
        ]
          .filter(Boolean)
          .join(' '),
    },
    'It takes no arguments.',
  );
}

export async function run(
  slug: string,
  words: string[],
  options: OutputOptions & { account?: string; personal?: boolean },
): Promise<void> {
  const result = await withClient(options, async (client) => {
    const tool = await client.tools.get(slug);
    return client.tools.run(tool.slug, await argumentsFrom(words, tool.input_parameters), {
      account: options.account,
      personal: options.personal,
    });
  });
  if (options.json) printJson(result);
  if (!result.successful) throw new CliError(result.error ?? 'The tool failed.', EXIT.failed);
  if (!options.json) printJson(result.data);
}
