// Makes the published client's methods from request lines.
import type { Dependent } from '../platform/dependents/wire.ts';
import type { Body, IfNeeded, Item, JsonLine, Line, ListLine, Params, Query, Reply } from './calls.ts';
import type { NodeTransport } from './node-transport.ts';
import { addressOf, PATH_PARAMETER } from './transport.ts';

export abstract class Subject {
  /** @internal The CLI calls a route that has no method with this. */
  readonly api: NodeTransport;

  constructor(api: NodeTransport) {
    this.api = api;
  }
}

/** One argument for each parameter of the path. A thing's name can serve as its id. */
type Ids<Path> = Path extends `${string}}${infer Rest}` ? [id: string, ...Ids<Rest>] : [];

type Input<Value> = Value extends undefined ? [] : IfNeeded<Value, [input: Value]>;

export type Method<L extends Line> = (
  ...args: [...Ids<L>, ...Input<L extends `${'GET' | 'DELETE'} ${string}` ? Query<L> : Body<L>>]
) => Promise<Reply<L>>;

export type ListMethod<L extends Line> = (
  ...args: [...Ids<L>, options?: Omit<NonNullable<Query<L>>, 'after' | 'cursor'>]
) => Promise<Item<L>[]>;

/** A method that takes the path's ids, and then the query of a GET or a DELETE, or the body of any other request. */
export function method<L extends JsonLine>(api: NodeTransport, line: L): Method<L> {
  return (...args) => {
    const [ids, input] = splitArguments(line, args);
    return /^(GET|DELETE) /.test(line)
      ? api.callUnchecked(...addressOf(line, { ...input, ...ids }))
      : api.callUnchecked(...addressOf(line, ids), input);
  };
}

/** A method that takes the path's ids, and then the query. Without a `limit`, it fetches the whole list. */
export function listMethod<L extends ListLine>(api: NodeTransport, line: L): ListMethod<L> {
  return (...args) => {
    const [ids, query] = splitArguments(line, args);
    return Array.fromAsync(api.items(line, { ...query, ...ids } as Params<L>));
  };
}

/** A method that lists what would stop working if a thing were deleted. */
export function dependentsMethod(
  api: NodeTransport,
  line: Line & `${string}/dependents`,
): (id: string) => Promise<Dependent[]> {
  return async (id) => (await method(api, line)(id)).dependents;
}

function splitArguments(line: Line, args: unknown[]): [ids: object, input: object | undefined] {
  const ids = Array.from(line.matchAll(PATH_PARAMETER), ([, name], at) => [name, args[at]]);
  return [Object.fromEntries(ids), args[ids.length] as object | undefined];
}
