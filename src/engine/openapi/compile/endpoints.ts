import { isJsonObject, type JsonObject } from '../../../base/json.ts';
import type { Operation, Report } from '../compiled.ts';
import { asList, asObject, asText } from '../json.ts';
import { plainLineOf } from '../prose.ts';
import { invalidDescription } from '../read.ts';
import type { Notes } from './notes.ts';
import { resolveList, Skip, withSiblings } from './references.ts';
import type { Wording } from './tags.ts';

const METHODS: Operation['method'][] = ['GET', 'HEAD', 'POST', 'PUT', 'PATCH', 'DELETE'];
const OTHER_METHODS = ['OPTIONS', 'TRACE', 'QUERY', 'CONNECT'];
const MAX_OPERATIONS = 20_000;
const MAX_PARAMETER_USES = 1_000_000;

/** One operation of a description, with what it inherits from its path and from the document. */
export interface ApiEndpoint extends Wording {
  source: JsonObject;
  parameters: unknown[];
  security: unknown;
  servers: unknown;
}

/** Runs `step`, and reports instead if the operation has to be skipped. */
export function unlessSkipped<Result>(report: Report, operation: string, step: () => Result[]): Result[] {
  try {
    return step();
  } catch (error) {
    if (!(error instanceof Skip)) throw error;
    report.skipped.push({ operation: operation.slice(0, 300), reason: error.message });
    return [];
  }
}

/** Every operation of the description is either returned or reported as skipped. */
export function endpointsOf(document: JsonObject, report: Report, notes: Notes): ApiEndpoint[] {
  let [operations, parameterUses] = [0, 0];
  function endpointOf(path: string, item: JsonObject, name: string, value: unknown): ApiEndpoint {
    if (++operations > MAX_OPERATIONS) throw tooManyOperations();
    const method = METHODS.find((each) => each === name);
    if (!method) throw new Skip(`${name.slice(0, 20)} requests are not supported.`);
    if (!isJsonObject(value)) throw new Skip('It is not a table of fields. Check its indentation.');
    const source = withSiblings(document, value);
    const parameters = [item, source].flatMap((holder) => resolveList(document, holder.parameters));
    parameterUses += parameters.length;
    if (parameterUses > MAX_PARAMETER_USES) throw tooManyOperations();
    return {
      method,
      path,
      id: asText(source.operationId).slice(0, 300),
      summary: plainLineOf(source.summary ?? item.summary, 200),
      source,
      parameters,
      security: source.security ?? document.security,
      servers: asList(source.servers).length > 0 ? source.servers : item.servers,
    };
  }

  if (Object.keys(asObject(document.webhooks)).length > 0)
    notes.add('The webhooks of the description are requests that the API sends, so they are not tools.');
  if (Object.keys(asObject(document['x-ms-paths'])).length > 0)
    notes.add('The operations under x-ms-paths are not read. Move those that you need to paths.');
  const paths = unlessSkipped(report, 'paths', () => Object.entries(withSiblings(document, document.paths)));
  return paths
    .filter(([path]) => !path.startsWith('x-'))
    .flatMap(([path, value]) =>
      unlessSkipped(report, path, () => {
        const item = withSiblings(document, value);
        return operationsIn(item).flatMap(([method, source]) =>
          unlessSkipped(report, `${method} ${path}`, () => [endpointOf(path, item, method, source)]),
        );
      }),
    );
}

/** By method, in upper case. */
function operationsIn(item: JsonObject): [string, unknown][] {
  const fields = Object.entries(item).map(([key, value]): [string, unknown] => [key.toUpperCase(), value]);
  return [
    ...[...METHODS, ...OTHER_METHODS].flatMap((method) => fields.filter(([key]) => key === method)),
    ...Object.entries(asObject(item.additionalOperations)),
  ];
}

function tooManyOperations(): Error {
  const [operations, parameters] = [MAX_OPERATIONS, MAX_PARAMETER_USES].map((most) =>
    most.toLocaleString('en'),
  );
  return invalidDescription(
    `The description has more than ${operations} operations or ${parameters} parameters. Keep only the paths that you need.`,
  );
}
