import { invalidField } from '../../base/errors.ts';
import { FAILURES } from '../graphql/failures.ts';
import { introspect } from '../graphql/introspect.ts';
import { type AskingParts, importByAsking } from './asked-server.ts';
import { compileInThread } from './compile-thread.ts';
import { aboutEndpoint } from './graphql-draft.ts';
import type { Importer, ImportSummary } from './imports.ts';
import { importFromUrl } from './openapi.ts';

/** `address` is an endpoint, unless `base_url` names another. Then it is that endpoint's schema. */
export function importGraphql(
  parts: AskingParts,
  importer: Importer,
  address: string,
): Promise<ImportSummary> {
  const { base_url, slug, name, auth, entry } = importer.request;
  if (base_url && base_url !== address) return importFromUrl(parts, importer, address);
  if (entry) throw invalidField('entry', 'has no effect with a GraphQL endpoint. Remove it.');
  const { origin, pathname, search } = new URL(address);
  return importByAsking(parts, importer, {
    kind: 'graphql',
    outline: aboutEndpoint(origin + pathname + search, { slug, name }),
    failures: FAILURES,
    list: ({ app }) => introspect(app),
    fix: 'Check that this is the address of a GraphQL endpoint. If it is a schema file, give the endpoint as base_url.',
    draftOf(about, bytes) {
      const isGuessedOpen = auth === undefined && about.auth[0]?.scheme === 'NO_AUTH';
      const options = { ...about, auth: isGuessedOpen ? undefined : about.auth };
      return compileInThread({ bytes, limits: parts.limits, options });
    },
  });
}
