// The caller's text is never sent. It is parsed, each name is looked up in the schema, and the operation is written anew.
import { createRequire } from 'node:module';
import type { FieldNode, SelectionSetNode } from 'graphql';
import { TollgateError } from '../../../base/errors.ts';
import type { JsonObject } from '../../../base/json.ts';
import { didYouMean } from '../../../base/nearest.ts';
import { own } from '../../openapi/json.ts';
import { shorten } from '../../openapi/prose.ts';
import { invalidArgument } from '../../openapi/run/check-arguments.ts';
import { isLeaf, listFields, type NamedField, nameIn, type Types, typeOf } from '../compiled.ts';
import { jsonOf } from '../literal.ts';
import { type SelectedField, type Selection, TYPENAME } from './document.ts';
import { inputsOf } from './inputs.ts';
import { choicesAmong } from './output-schema.ts';

const MAX_TOKENS = 2000;
const MAX_CHOICES_LENGTH = 3000;

// The library is too slow to load at every start. Checking is synchronous, so it is loaded with `require`.
const require = createRequire(import.meta.url);

/** The fields of `type` that `text` names. `key` is the tool's argument that held it. */
export function chosenSelection(types: Types, type: string, text: string, key: string): Selection {
  const refusal = (problem: string): TollgateError => invalidArgument([key], problem);

  function read({ selections }: SelectionSetNode, parent: string): Selection {
    return selections.map((node) => {
      if (node.kind === 'FragmentSpread' || node.directives?.length)
        throw refusal('may hold no directive or named fragment. Use fields, and "... on Type { }".');
      if (node.kind === 'Field') return readField(node, parent);
      const on = node.typeCondition?.name.value ?? parent;
      const possible = objectsOf(types, parent);
      if (!objectsOf(types, on).some((name) => possible.includes(name)))
        throw refusal(`has a fragment on ${on}, which ${parent} never is.${didYouMean(on, possible)}`);
      return { on, selection: read(node.selectionSet, on) };
    });
  }

  function readField(node: FieldNode, parent: string): SelectedField {
    const name = node.name.value;
    const { fields = {} } = typeOf(types, parent);
    const found = name === TYPENAME.field.name ? TYPENAME.field : own(fields, name);
    if (!found) {
      throw refusal(
        `names ${name}, which ${parent} lacks.${didYouMean(name, Object.keys(fields))} ${offerOf(types, parent)}`,
      );
    }
    const field = { ...found, name };
    if (node.selectionSet && isLeaf(types, field.type))
      throw refusal(`has braces after ${name}, which has no fields. Remove them.`);
    const type = nameIn(field.type);
    if (!node.selectionSet && !isLeaf(types, type))
      throw refusal(`must name fields of ${name} in braces after it. ${offerOf(types, type)}`);
    const selection = node.selectionSet && read(node.selectionSet, type);
    return { field, alias: node.alias?.value, values: valuesOf(node, field), selection };
  }

  function valuesOf({ arguments: written = [] }: FieldNode, { name, args }: NamedField): JsonObject {
    if (!args && written.length === 0) return {};
    try {
      const given = Object.fromEntries(
        written.map((argument) => [argument.name.value, jsonOf(argument.value)]),
      );
      return inputsOf(types, args ?? {}).check(given);
    } catch (error) {
      throw error instanceof TollgateError
        ? refusal(`has a fault in the arguments of ${name}: ${error.message}`)
        : error;
    }
  }

  return read(parseSelection(text, refusal), nameIn(type));
}

function offerOf(types: Types, type: string): string {
  return `It has: ${shorten(choicesAmong(types, type, listFields(typeOf(types, type).fields)), MAX_CHOICES_LENGTH)}`;
}

function parseSelection(text: string, refusal: (problem: string) => TollgateError): SelectionSetNode {
  const { GraphQLError, parse, visit }: typeof import('graphql') = require('graphql');
  try {
    const source = text.trimStart().startsWith('{') ? text : `{${text}\n}`;
    const [only, another] = parse(source, { noLocation: true, maxTokens: MAX_TOKENS }).definitions;
    if (another || only?.kind !== 'OperationDefinition')
      throw refusal('must be one list of fields, and no more.');
    visit(only, {
      Variable({ name }) {
        throw refusal(`uses the variable $${name.value}. Write the value in its place.`);
      },
    });
    return only.selectionSet;
  } catch (error) {
    if (!(error instanceof GraphQLError)) throw error;
    throw refusal(`must be GraphQL fields, such as "id owner { name }". ${shorten(error.message, 200)}`);
  }
}

/** The object types that a value of this type can have. */
function objectsOf(types: Types, name: string): string[] {
  const { kind, members = [] } = typeOf(types, name);
  if (kind === 'object') return [name];
  return kind === 'enum' ? [] : members;
}
