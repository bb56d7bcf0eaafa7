import { TollgateError } from '../../base/errors.ts';
import type { AskingParts } from './asked-server.ts';
import type { Importer, ImportSummary } from './imports.ts';

export async function importGraphql(
  _parts: AskingParts,
  _importer: Importer,
  _address: string,
): Promise<ImportSummary> {
  throw new TollgateError('invalid_request', 'This server cannot import GraphQL yet.');
}
