/** Something that a program sends to Tollgate, or gets from it. */
export interface Field {
  side: 'takes' | 'gives';
  /** Such as body.tools[].name. A `*` stands for names that the user chooses. */
  path: string;
  isRequired: boolean;
  /** Each is a type, the name of a shared schema, or a value as JSON. */
  types: string[];
}

/** All that programs may rely on: the fields of each route, schema, command and file, by its name. */
export type Surface = Map<string, Field[]>;

const HEADER = '# What every later release must keep. Made by: npm run snapshot';
const LINE = /^ {2}(takes|gives) (.+?)(\??): (.+)$/;

export function format(surface: Surface): string {
  const blocks = Array.from(surface, ([name, fields]) => ({
    name,
    lines: sortedBy(fields, ({ side, path }) => `${side} ${path}`).map(lineOf),
  }));
  // Most of Composio's routes are served under two versions, and are written once.
  const twins = Map.groupBy(
    sortedBy(blocks, ({ name }) => name),
    ({ name, lines }) => [name.replace('/v3.1/', '/v3/'), ...lines].join(),
  );
  const texts = Array.from(twins.values(), (same) =>
    [...same.map(({ name }) => name), ...(same[0]?.lines ?? [])].join('\n'),
  );
  return `${[HEADER, ...texts].join('\n\n')}\n`;
}

export function parse(text: string): Surface {
  const surface: Surface = new Map();
  for (const block of text
    .trim()
    .split(/\r?\n\r?\n/)
    .slice(1)) {
    const lines = block.split(/\r?\n/);
    const fields = lines.filter((line) => line.startsWith(' ')).map(fieldOf);
    for (const name of lines.filter((line) => !line.startsWith(' '))) surface.set(name, fields);
  }
  return surface;
}

/** By code unit, which is the same on every machine. */
function sortedBy<Item>(items: Item[], keyOf: (item: Item) => string): Item[] {
  return items.toSorted((a, b) => (keyOf(a) < keyOf(b) ? -1 : 1));
}

function lineOf({ side, path, isRequired, types }: Field): string {
  return `  ${side} ${path}${isRequired ? '' : '?'}: ${types.toSorted().join(' | ')}`;
}

function fieldOf(line: string): Field {
  const [, side, path, optional, types] = LINE.exec(line) ?? [];
  if (!path || !types) throw new Error(`The snapshot has a line that cannot be read: ${line}`);
  return { side: side as Field['side'], path, isRequired: !optional, types: types.split(' | ') };
}
