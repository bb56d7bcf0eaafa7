import { someOf } from '../../openapi/compile/notes.ts';
import { slugsFor } from '../../openapi/compile/slugs.ts';
import { tagsFor } from '../../openapi/compile/tags.ts';
import type { Report, ToolFacts } from '../../openapi/compiled.ts';
import { wordsOf } from '../../openapi/prose.ts';
import { invalidDescription } from '../../openapi/read.ts';
import type { Details } from '../compiled.ts';
import type { SchemaFile } from '../files.ts';
import { operationsIn, pathOf } from './operations.ts';
import { typesToKeep } from './prune.ts';
import { readSchema } from './read.ts';
import { rootsIn, typesIn } from './types.ts';
import { describe, effectOfOperation } from './wording.ts';

const MAX_NOTES = 100;

/** Turns a schema, as SDL or as the result of introspection, into the tools of the toolkit `slug`. */
export function compileSchema(
  files: SchemaFile[],
  slug: string,
): { tools: ToolFacts[]; details: Details; report: Report } {
  const notes = new Set<string>();
  const document = readSchema(files);
  const paths = files.flatMap(({ path }) => path ?? []);
  if (paths.length > 0) notes.add(`The schema was read from ${someOf(paths)}.`);
  const types = typesIn(document, notes);
  const found = operationsIn(types, rootsIn(document, types), notes);
  const { operations, skipped } = found;
  if (operations.length === 0) {
    const [first] = skipped;
    const why = first
      ? `For ${first.operation}: ${first.reason}`
      : 'It has no Query or Mutation type with fields. A file of queries is not a schema.';
    throw invalidDescription(`No field of the schema can become a tool. ${why}`);
  }

  const slugs = slugsFor(
    slug,
    operations.map((operation) => {
      const [{ kind }, path] = [operation, pathOf(operation)];
      return {
        method: 'POST',
        path: `/${kind}/${path}`,
        id: path,
        summary: [kind, ...wordsOf(path)].join(' '),
      };
    }),
    'id',
  );
  const named = operations.map((operation, index) => [slugs[index] ?? '', operation] as const);
  const tools = named.map(([toolSlug, operation]) => ({
    slug: toolSlug,
    description: describe(types, operation),
    tags: tagsFor(effectOfOperation(operation)),
    scopes: [],
  }));
  const details = { operations: Object.fromEntries(named), types: typesToKeep(types, found, notes) };
  const unlisted = notes.size > MAX_NOTES ? [`There are ${notes.size - MAX_NOTES} more notes.`] : [];
  return { tools, details, report: { skipped, notes: [...[...notes].slice(0, MAX_NOTES), ...unlisted] } };
}
