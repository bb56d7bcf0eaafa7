import { TollgateError } from '../../../base/errors.ts';
import type { Importer, ImportSummary } from '../imports.ts';
import type { McpImportParts } from '../mcp-server.ts';

export async function importPackage(_parts: McpImportParts, _importer: Importer): Promise<ImportSummary> {
  throw new TollgateError('invalid_request', 'This server cannot run packaged servers yet.');
}
