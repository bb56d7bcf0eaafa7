import { TollgateError } from '../errors.ts';

export function databaseUnavailable(cause: unknown): TollgateError {
  return new TollgateError(
    'database_unavailable',
    "Tollgate's database is down or too busy to answer. Try again in a moment.",
    { cause, headers: { 'retry-after': '1' } },
  );
}

export function diskFull(cause: unknown): TollgateError {
  return new TollgateError(
    'disk_full',
    "The disk that holds Tollgate's data is full, so nothing can be saved. Ask the operator to free some space.",
    { cause },
  );
}

/** For a foreign key violation. A referenced row is always looked up first, so it must just have been deleted. */
export function deletedMeanwhile(cause: unknown): TollgateError {
  return new TollgateError('not_found', 'Something that this request needs has just been deleted.', {
    cause,
  });
}
