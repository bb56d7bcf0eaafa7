import { isoTime } from '../../base/clock.ts';
import { invalidField } from '../../base/errors.ts';
import type { SchemaFile } from '../graphql/files.ts';
import type { About } from '../openapi/compiled.ts';
import type { Draft } from './imports.ts';
import { slugFrom } from './slugs.ts';

const NO_AUTH_NOTE =
  'A GraphQL schema does not say how to sign in, so calls carry no credential. If the API needs one, import it again with auth, such as bearer.';

type Options = Partial<Pick<About, 'slug' | 'name' | 'baseUrl' | 'auth' | 'otherOrigins'>>;

/** A schema has no title, so the toolkit is named after its endpoint. */
export function aboutEndpoint(baseUrl: string, { slug, name, auth }: Options): About {
  const { host, hostname } = new URL(baseUrl);
  return {
    slug: slug ?? slugFrom(name ?? hostname.replace(/\.[^.]*$/, '').replace(/^(graphql|gql)\./, '')),
    name: name ?? host,
    description: `The GraphQL API at ${host}.`,
    category: 'imported',
    source: { name: `The GraphQL schema of ${host}`, date: isoTime(Date.now()).slice(0, 10) },
    baseUrl,
    auth: auth ?? [{ scheme: 'NO_AUTH' }],
  };
}

/** It runs in the compiler's thread. */
export async function graphqlDraftOf(files: SchemaFile[], options: Options): Promise<Draft> {
  if (!options.baseUrl)
    throw invalidField('base_url', 'is missing. A GraphQL schema does not name its endpoint, so give that.');
  if (options.otherOrigins?.length)
    throw invalidField('other_origins', 'has no effect with a GraphQL schema. Remove it.');
  const about = aboutEndpoint(options.baseUrl, options);
  const { compileSchema } = await import('../graphql/compile/compile.ts');
  const { tools, details, report } = compileSchema(files, about.slug);
  if (!options.auth) report.notes.unshift(NO_AUTH_NOTE);
  return { kind: 'graphql', about, tools, details: JSON.stringify(details), report };
}
