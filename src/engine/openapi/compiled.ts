// What the compiler makes. All of it is JSON, so it can be stored and shipped.
import type { AppRequest } from '../toolkit/app.ts';
import type { Tool } from '../toolkit/tool.ts';
import type { Toolkit } from '../toolkit/toolkit.ts';

/** The most fields kept for one object. An object with more accepts any field, and the app checks the rest. */
export const MAX_FIELDS = 2000;

/** The part of JSON Schema that is kept, in one form whichever version of OpenAPI it came from. */
export interface Schema {
  /** An index into the toolkit's definitions. */
  ref?: number;
  /** Never "null": that is `nullable`. */
  types?: string[];
  nullable?: true;
  readOnly?: true;
  description?: string;
  /** Keywords that hold no schema and go out as they are, such as `enum` and `maxLength`. */
  plain?: Record<string, unknown>;
  properties?: Record<string, Schema>;
  required?: string[];
  additionalProperties?: Schema | false;
  items?: Schema;
  allOf?: Schema[];
  anyOf?: Schema[];
  /** Exactly one of `anyOf` may match. */
  isExclusive?: true;
}

/** How a value becomes text. `json` stands for a value that is sent as a JSON document. */
export interface Encoding {
  style: string;
  explode: boolean;
}

export interface Parameter extends Encoding {
  name: string;
  in: 'path' | 'query' | 'header';
  required: boolean;
  schema: Schema;
  /** A path value such as "projects/a/topics/b". No description can ask for this; only an overlay can. */
  keepsSlashes?: true;
}

export interface OperationBody {
  kind: 'json' | 'form' | 'multipart' | 'text' | 'file';
  mediaType: string;
  required: boolean;
  schema: Schema;
  /** A multipart body that only adds files to a JSON one is sent as that, when a call has no file. */
  isJsonWithoutFiles?: true;
  /** By field, for a form. */
  encodings?: Record<string, Encoding>;
}

export interface Operation {
  method: AppRequest['method'];
  /** With `{name}` places. */
  path: string;
  /** Stands in for the toolkit's base URL: a path from its origin, or a URL on one of its other origins. */
  server?: string;
  parameters: Parameter[];
  /** By lower-case name: the required headers whose value the description gives. An argument replaces one. */
  headers?: Record<string, string>;
  body?: OperationBody;
  reply: { accept?: string; isBinary?: true; schema?: Schema };
}

/** Marks a description as years old, so that what it lacks is left for the app to judge. */
export interface Dated {
  /** The names of the places where the app takes a credential. */
  keyNames: string[];
}

/** The fields that results lose are those whose names say "credential", as `client_secret` does, with these changes. */
export interface SecretFields {
  also?: string[];
  except?: string[];
}

/** What running a toolkit's tools needs. It is the bulk of the data. */
export interface Details {
  /** By tool slug. */
  operations: Record<string, Operation>;
  definitions: Schema[];
  /** Only the catalog's build sets these two. */
  dated?: Dated | undefined;
  secretFields?: SecretFields;
}

/** What search and the filters need of a tool. */
export type ToolFacts = Pick<Tool, 'slug' | 'description' | 'tags' | 'scopes' | 'sends'>;

export type About = Pick<
  Toolkit,
  | 'slug'
  | 'name'
  | 'aliases'
  | 'cues'
  | 'description'
  | 'category'
  | 'source'
  | 'server'
  | 'baseUrl'
  | 'hostFields'
  | 'otherOrigins'
  | 'headers'
  | 'auth'
  | 'removed'
>;

export interface CompiledToolkit {
  about: About;
  tools: ToolFacts[];
  details: Details;
}

export interface Report {
  /** `operation` reads "POST /pets". */
  skipped: { operation: string; reason: string }[];
  /** What was guessed, and what was left out of the tools that were made. */
  notes: string[];
}
