import {
  buildClientSchema,
  concatAST,
  type DocumentNode,
  GraphQLError,
  type IntrospectionQuery,
  parse,
  printSchema,
} from 'graphql';
import type { JsonObject } from '../../../base/json.ts';
import { invalidDescription } from '../../openapi/read.ts';
import type { SchemaFile } from '../files.ts';
import { introspectionIn } from '../recognise.ts';

/** Over twenty times as many as GitHub's schema has. */
const MAX_TOKENS = 2_000_000;

/** Parses SDL, or the result of introspection. Vendors' schemas break GraphQL's finer rules, so those are not checked. */
export function readSchema(files: SchemaFile[]): DocumentNode {
  return concatAST(files.map(readFile));
}

function readFile({ path, text }: SchemaFile): DocumentNode {
  const introspection = introspectionIn(text);
  const sdl = introspection ? sdlOf(introspection) : text;
  try {
    return parse(sdl, { noLocation: true, maxTokens: MAX_TOKENS, maxLexicalTokens: 4 * MAX_TOKENS });
  } catch (error) {
    if (error instanceof RangeError) throw invalidDescription('The schema nests too deeply.');
    if (!(error instanceof GraphQLError)) throw error;
    const [at] = introspection ? [] : (error.locations ?? []);
    const place = at ? ` at line ${at.line}, column ${at.column}` : '';
    const fix = error.message.includes('U+00A0') ? ' Replace its non-breaking spaces with plain ones.' : '';
    throw invalidDescription(
      `${path ?? 'The schema'} is not valid GraphQL${place}. ${error.message.slice(0, 200)}${fix}`,
    );
  }
}

function sdlOf(introspection: JsonObject): string {
  try {
    return printSchema(
      buildClientSchema(introspection as unknown as IntrospectionQuery, { assumeValid: true }),
    );
  } catch (error) {
    const why = error instanceof Error ? error.message.slice(0, 200) : '';
    throw invalidDescription(
      `This is not the whole result of an introspection query. Save all of it, or use the schema as SDL. ${why}`,
    );
  }
}
