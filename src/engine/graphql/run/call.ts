import type { JsonObject } from '../../../base/json.ts';
import { own } from '../../openapi/json.ts';
import type { AppRequest } from '../../toolkit/app.ts';
import type { JsonSchema } from '../../toolkit/schema.ts';
import {
  type Field,
  type Fields,
  isConnection,
  isLeaf,
  listFields,
  type NamedField,
  nameIn,
  type Operation,
  type Types,
  typeOf,
} from '../compiled.ts';
import { chosenSelection } from './chosen-selection.ts';
import { defaultSelection } from './default-selection.ts';
import { requestOf, type SelectedField, type Selection } from './document.ts';
import { inputsOf } from './inputs.ts';
import { outputSchemaOf } from './output-schema.ts';
import { errorsKeyOf } from './result.ts';

const PAGE_SIZE = 25;
/** Such a mutation may show its secret only once, so leaving that out would lose it. */
const MAKES_SECRET = /token|key|secret|password|credential|(log|sign)_?in/i;

/** What a tool makes of its operation. */
interface Call {
  inputSchema(): JsonSchema;
  outputSchema(): JsonSchema;
  /** Checks the arguments. */
  request(args: unknown): AppRequest;
}

export function post(body: { query: string; variables?: JsonObject }): AppRequest {
  return { method: 'POST', path: '', body };
}

export function callOf(types: Types, operation: Operation): Call {
  const { kind, groups, field } = operation;
  // The field's own arguments keep their names. A group's argument, or the selection, gives way in a clash.
  const args: Fields = { ...field.args };
  function declare(wanted: string, argument: Field): string {
    let key = wanted;
    while (own(args, key)) key += '_';
    args[key] = argument;
    return key;
  }
  const groupKeys = groups.map((group) =>
    listFields(group.args).map(({ name, ...argument }) => ({
      name,
      key: declare(own(args, name) ? `${group.name}_${name}` : name, argument),
    })),
  );
  const selectKey = isLeaf(types, field.type) ? undefined : declare('select', selectArgument(field));
  const unsized = unsizedPageOf(types, field);
  if (unsized)
    args.first = { ...unsized, description: `${unsized.description ?? ''} ${PAGE_SIZE} if omitted.`.trim() };
  const inputs = inputsOf(types, args);
  const byDefault = defaultSelection(types, field.type, kind === 'mutation' && MAKES_SECRET.test(field.name));

  function rootOf(given: JsonObject, selection: Selection | undefined): SelectedField {
    const valuesOf = (keys: { name: string; key: string }[] = []): JsonObject =>
      Object.fromEntries(
        keys.filter(({ key }) => Object.hasOwn(given, key)).map(({ name, key }) => [name, given[key]]),
      );
    const values = valuesOf(Object.keys(field.args ?? {}).map((name) => ({ name, key: name })));
    if (unsized && (values.first ?? values.last ?? null) === null)
      values[values.before && own(field.args, 'last') ? 'last' : 'first'] = PAGE_SIZE;
    return groups.reduceRight<SelectedField>(
      (inner, group, index) => ({ field: group, values: valuesOf(groupKeys[index]), selection: [inner] }),
      { field, values, selection },
    );
  }

  return {
    inputSchema: inputs.schema,
    outputSchema: () => outputSchemaOf(types, rootOf({}, byDefault), errorsKeyOf(operation)),
    request(unchecked) {
      const given = inputs.check(unchecked);
      const text = String((selectKey && given[selectKey]) ?? '').trim();
      const selection = selectKey && text ? chosenSelection(types, field.type, text, selectKey) : byDefault;
      return post(requestOf(kind, [rootOf(given, selection)]));
    },
  };
}

function selectArgument({ type }: NamedField): Field {
  return {
    type: 'String',
    description: `The fields of ${nameIn(type)} to return, in GraphQL: "a b { c }". The output schema lists them. Omit it for the usual ones.`,
  };
}

/** The `first` of a connection that has no size by default. Many servers refuse such a page unless it is given one. */
function unsizedPageOf(types: Types, { type, args }: NamedField): Field | undefined {
  const first = own(args, 'first');
  return isConnection(typeOf(types, type)) && first?.type === 'Int' && first.default === undefined
    ? first
    : undefined;
}
