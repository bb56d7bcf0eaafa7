import { type JsonObject, jsonIn } from '../../base/json.ts';
import { asObject } from '../openapi/json.ts';

/** How a GraphQL document can begin. In YAML or JSON, a colon would follow the word or the quoted text. */
const OPENING =
  /^(?:"""|"[^"\r\n]*"\s+[a-z]|(?:schema|type|extend|scalar|directive|interface|enum|input|union|query|mutation|fragment)(?:\s+[\w@#]|\s*[{@]))/;

/** Whether a file is GraphQL, as SDL or as the result of introspection. It does not load the library. */
export function isGraphql(text: string): boolean {
  const start = text.search(/^[^\S\r\n]*[^\s#]/m);
  if (start < 0) return false;
  return OPENING.test(text.slice(start).trimStart()) || introspectionIn(text) !== undefined;
}

/** The object that holds `__schema`. */
export function introspectionIn(text: string): JsonObject | undefined {
  const json = asObject(text.includes('"__schema"') && jsonIn(text));
  return [json, asObject(json.data)].find((holder) => '__schema' in holder);
}
