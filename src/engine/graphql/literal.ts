import type { ValueNode } from 'graphql';
import { numberFrom } from '../../base/json.ts';

/** A value written in GraphQL, as JSON. The library's own reader would round long numbers. */
export function jsonOf(node: ValueNode): unknown {
  switch (node.kind) {
    case 'IntValue':
    case 'FloatValue':
      return numberFrom(node.value);
    case 'ListValue':
      return node.values.map(jsonOf);
    case 'ObjectValue':
      return Object.fromEntries(node.fields.map(({ name, value }) => [name.value, jsonOf(value)]));
    case 'NullValue':
      return null;
    case 'Variable':
      throw new TypeError('A variable has no value here.');
    default:
      return node.value;
  }
}
