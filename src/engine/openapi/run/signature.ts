import { MAX_FIELDS, type Operation, type OperationBody, type Parameter, type Schema } from '../compiled.ts';
import { type FileForms, fileFormsOf } from './file-forms.ts';
import { allowedTypesOf, flatten } from './flatten.ts';

const MAX_KEY_LENGTH = 64;
const MAX_BRANCHES = 100;
const SPELLED_OUT: Record<string, string> = { '<=': 'lte', '>=': 'gte', '<': 'lt', '>': 'gt' };

/** One top-level argument of a tool. */
export interface Argument {
  /** What the agent calls it. */
  key: string;
  /** What the app calls it. */
  name: string;
  /** `field` is one field of the body, and `body` all of it. */
  in: Parameter['in'] | 'field' | 'body';
  required: boolean;
  schema: Schema;
  files?: FileForms | undefined;
  parameter?: Parameter;
  /** The caller gave it, and the description does not have it. */
  isUndescribed?: boolean;
}

export interface Signature {
  arguments: Argument[];
  /** The body's schema, where its fields are arguments. */
  spread?: Schema;
}

type Unnamed = Omit<Argument, 'key'>;

/** A tool takes its parameters and the fields of its body side by side, as Composio's tools do. */
export function signatureOf({ parameters, body }: Operation, definitions: Schema[]): Signature {
  const listed = parameters.map((parameter): Unnamed => ({ ...parameter, parameter }));
  if (!body) return { arguments: withKeys(listed) };

  const schema = flatten(body.schema, definitions);
  const fields = body.kind === 'file' || body.kind === 'text' ? [] : fieldsOf(body, schema, definitions);
  const isEmpty = schema.additionalProperties === false && !schema.anyOf && body.kind !== 'file';
  if (fields.length > 0 || isEmpty) return { arguments: withKeys([...listed, ...fields]), spread: schema };

  const types = { text: ['string'], form: ['object'], multipart: ['object'] }[body.kind as string];
  const whole: Unnamed = {
    name: 'body',
    in: 'body',
    required: body.required,
    schema:
      types && allowedTypesOf(schema)[0] !== types[0] ? { types, description: schema.description } : schema,
    files: body.kind === 'file' ? { one: true, several: false } : undefined,
  };
  return { arguments: withKeys([...listed, whole]) };
}

/** The fields of an object, or of every object of a union: no model API takes a union at the root. */
function fieldsOf(body: OperationBody, root: Schema, definitions: Schema[]): Unnamed[] {
  const shapes = new Set([root]);
  for (const shape of shapes) {
    for (const branch of shape.anyOf ?? []) {
      if (shapes.size < MAX_BRANCHES) shapes.add(flatten(branch, definitions));
    }
  }
  const all = [...shapes]
    .flatMap(({ properties = {} }) => Object.entries(properties))
    .slice(0, 2 * MAX_FIELDS);
  const writable = all.filter(([, schema]) => !flatten(schema, definitions).readOnly);
  const required = new Set(root.required);
  return Array.from(
    Map.groupBy(writable, ([name]) => name),
    ([name, variants]): Unnamed => {
      const schema = eitherOf(variants.map(([, variant]) => flatten(variant, definitions)));
      const files = body.kind === 'multipart' ? fileFormsOf(schema, definitions) : undefined;
      return { name, in: 'field', required: body.required && required.has(name), schema, files };
    },
  );
}

function eitherOf(variants: Schema[]): Schema {
  if (variants.length === 1 && variants[0]) return variants[0];
  const distinct = [
    ...new Map(variants.map((each) => [JSON.stringify({ ...each, description: '' }), each])).values(),
  ];
  return distinct.length === 1 && distinct[0] ? distinct[0] : { anyOf: distinct };
}

/** Gives each argument a distinct key that model APIs accept. In a clash, a path parameter keeps its name. */
function withKeys(unnamed: Unnamed[]): Argument[] {
  const rank = (each: Unnamed): number =>
    (keyFor(each.name) === each.name ? 0 : 10) +
    ['path', 'field', 'body', 'query', 'header'].indexOf(each.in);
  const keys = new Map<Unnamed, string>();
  const taken = new Set<string>();
  const numbers = new Map<string, number>();
  for (const each of unnamed.toSorted((a, b) => rank(a) - rank(b) || (a.name < b.name ? -1 : 1))) {
    const plain = keyFor(each.name);
    const placed = `${each.in === 'field' ? 'body' : each.in}_${plain}`.slice(0, MAX_KEY_LENGTH - 8);
    let key = taken.has(plain) ? placed : plain;
    while (taken.has(key)) {
      numbers.set(placed, (numbers.get(placed) ?? 1) + 1);
      key = `${placed}_${numbers.get(placed)}`;
    }
    taken.add(key);
    keys.set(each, key);
  }
  return unnamed.map((each) => ({ ...each, key: keys.get(each) ?? '' }));
}

/** "filter[id]" becomes "filter_id", and "StartTime<" becomes "StartTime_lt". */
function keyFor(name: string): string {
  if (/^[\w.-]{1,64}$/.test(name) && name !== '__proto__') return name;
  const spelled = name.slice(0, 200).replace(/[<>]=?/g, (sign) => `_${SPELLED_OUT[sign]}_`);
  return (spelled.match(/[a-zA-Z\d.-]+/g) ?? ['value']).join('_').slice(0, MAX_KEY_LENGTH);
}
