import { isJsonObject } from '../../base/json.ts';
import type { App } from '../../engine/toolkit/app.ts';
import { lazily } from '../../engine/toolkit/schema.ts';
import type { ToolData } from '../../engine/toolkit/tool.ts';
import type { Conventions, GraphqlForm, Sender } from './definition.ts';
import type { Outline } from './outline.ts';
import { at, notTheApi } from './replies.ts';

/** Lists inside a result hold at most this many, and their `pageInfo` says if there are more. */
const INNER_PAGE = '(first: 100)';

export function graphqlSender(
  { graphql, output, readData = (data) => data }: GraphqlForm & { output: unknown },
  { sendGraphql = postGraphql }: Conventions,
): Sender {
  const query = lazily(() => graphql.replace('...output', () => selectionOf(output as Outline)));
  const field = /\{\s*(\w+)/.exec(graphql)?.[1] ?? '';
  return {
    effect: graphql.startsWith('query') ? 'read' : 'any',
    send: async (variables, app) => readData(await sendGraphql(app, query(), variables, field)),
  };
}

/** Returns the reply's `data`. A toolkit's `failureIn` turns its `errors` into a refusal before that. */
async function postGraphql(app: App, query: string, variables: ToolData): Promise<ToolData> {
  const data = at((await app({ method: 'POST', path: '/graphql', body: { query, variables } })).body, 'data');
  if (isJsonObject(data)) return data;
  throw notTheApi();
}

/** What `...output` stands for: the fields of the outline's first field, or of its items if that is a list. */
function selectionOf(output: Outline): string {
  const [first] = Object.values(output).flat();
  if (isJsonObject(first)) return fieldsOf(first as Outline);
  throw new TypeError(
    "`...output` has nothing to select. Begin `output` with the operation's field, as in { card: { id: String } }.",
  );
}

function fieldsOf(outline: Outline): string {
  const fields = Object.entries(outline).map(([name, part]) => {
    const inner = Array.isArray(part) ? part[0] : part;
    if (!isJsonObject(inner)) return name;
    return `${name}${'nodes' in inner ? INNER_PAGE : ''} { ${fieldsOf(inner as Outline)} }`;
  });
  return fields.join(' ');
}
