import { TollgateError } from '../../../base/errors.ts';
import { fit } from '../../../base/fit.ts';
import { isJsonObject } from '../../../base/json.ts';
import { asObject, own } from '../../openapi/json.ts';
import { shorten } from '../../openapi/prose.ts';
import type { ToolData } from '../../toolkit/tool.ts';
import type { Operation } from '../compiled.ts';
import { describeError, errorsIn } from '../failures.ts';
import { USER_ERRORS } from './default-selection.ts';

const ERROR_TEXT_LENGTH = 1000;

/** Where a result holds the errors of a call that partly failed. */
export function errorsKeyOf({ groups, field }: Operation): string {
  return (groups[0] ?? field).name === 'errors' ? 'graphql_errors' : 'errors';
}

/** The reply's `data`, with its errors if it has both. Throws if the operation gave nothing but errors. */
export function resultOf(appName: string, operation: Operation, body: unknown): ToolData {
  const { kind, groups, field } = operation;
  const { data } = asObject(body);
  const errors = errorsIn(body);
  const value = [...groups, field].reduce((outer, { name }) => own(asObject(outer), name), data) ?? null;
  const failure = (said: string, warning = ''): TollgateError =>
    new TollgateError(
      'app_error',
      `${appName} reported a failure: ${shorten(said, ERROR_TEXT_LENGTH)}${warning}`,
    );

  if (value === null && errors.length > 0) {
    // One field of the result can fail after the mutation has run, and null then replaces the whole result.
    const hasRun =
      kind === 'mutation' &&
      errors.some(({ path }) => Array.isArray(path) && path.length > groups.length + 1);
    throw failure(wordsOf(errors), hasRun ? ' The change was probably made: check before repeating it.' : '');
  }
  if (!isJsonObject(data)) {
    throw new TollgateError(
      'app_error',
      `${appName} did not answer in GraphQL. Check the address of its endpoint.`,
    );
  }
  const refusals = kind === 'mutation' ? refusalsIn(value) : [];
  if (refusals.length > 0) throw failure(wordsOf([...refusals, ...errors]));
  // They go first, so that they survive when a long result is cut short.
  return errors.length > 0 ? { [errorsKeyOf(operation)]: errors, ...data } : data;
}

/** A payload's user errors, if its other fields show that the mutation did nothing. */
function refusalsIn(payload: unknown): unknown[] {
  const fields = Object.entries(asObject(payload)).filter(
    ([name]) => !/^(__typename|clientMutationId)$/.test(name),
  );
  const isEmpty = (value: unknown): boolean =>
    [value].flat().every((item) => item === null || item === false || item === '');
  const { errors = [], others = [] } = Object.groupBy(fields, ([name]) =>
    USER_ERRORS.test(name) ? 'errors' : 'others',
  );
  if (!others.every(([, value]) => isEmpty(value))) return [];
  return errors.flatMap(([, value]) => (isEmpty(value) || value === 0 ? [] : value));
}

function wordsOf(errors: unknown[]): string {
  return describeError({ errors }) || JSON.stringify(fit(errors, ERROR_TEXT_LENGTH));
}
