import { isJsonObject, type JsonObject } from '../../../base/json.ts';
import type { Operation, Report } from '../compiled.ts';
import { asList, asObject, asText } from '../json.ts';
import { plainLineOf } from '../prose.ts';
import { invalidDescription } from '../read.ts';
import { resolve, Skip } from './references.ts';
import type { Wording } from './tags.ts';

const METHODS: Operation['method'][] = ['GET', 'HEAD', 'POST', 'PUT', 'PATCH', 'DELETE'];
const OTHER_METHODS = ['OPTIONS', 'TRACE', 'QUERY'];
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

export function endpointsOf(document: JsonObject, report: Report): ApiEndpoint[] {
  const paths = Object.entries(asObject(document.paths)).filter(([path]) => !path.startsWith('x-'));
  let [operations, parameterUses] = [0, 0];
  return paths.flatMap(([path, value]) =>
    unlessSkipped(report, path, () => {
      const item = resolve(document, value);
      for (const method of OTHER_METHODS.filter((name) => name.toLowerCase() in item)) {
        report.skipped.push({
          operation: `${method} ${path}`,
          reason: `${method} requests are not supported.`,
        });
      }
      return METHODS.flatMap((method): ApiEndpoint | [] => {
        const source = item[method.toLowerCase()];
        if (!isJsonObject(source)) return [];
        const parameters = [...asList(item.parameters), ...asList(source.parameters)];
        parameterUses += parameters.length;
        if (++operations > MAX_OPERATIONS || parameterUses > MAX_PARAMETER_USES) throw tooManyOperations();
        return {
          method,
          path,
          id: asText(source.operationId).slice(0, 300),
          summary: plainLineOf(source.summary ?? item.summary, 200),
          source,
          parameters,
          security: source.security ?? document.security,
          servers: source.servers ?? item.servers,
        };
      });
    }),
  );
}

function tooManyOperations(): Error {
  const [operations, parameters] = [MAX_OPERATIONS, MAX_PARAMETER_USES].map((most) =>
    most.toLocaleString('en'),
  );
  return invalidDescription(
    `The description has more than ${operations} operations or ${parameters} parameters. Keep only the paths that you need.`,
  );
}
