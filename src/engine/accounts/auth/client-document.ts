// A client-ID metadata document: the client's id is a URL of this server, which the provider fetches.

import { z } from 'zod';
import { notFound } from '../../../base/errors.ts';
import type { Parts } from '../../../base/parts.ts';
import { publicRoute } from '../../../tenancy/route.ts';
import { redirectUriOf } from './oauth-app.ts';

/** Undefined unless this server is at an HTTPS address, as the client's id must be. */
export function clientDocumentUrlOf({ publicUrl }: Parts<'publicUrl'>, slug: string): string | undefined {
  return publicUrl.startsWith('https:') ? `${publicUrl}/connect/${slug}/client.json` : undefined;
}

export function clientDocumentRoutes(parts: Parts<'catalogs' | 'publicUrl'>) {
  return [
    publicRoute({
      method: 'GET',
      path: '/connect/{toolkit}/client.json',
      name: 'getClientDocument',
      summary: "Describes this server as an OAuth client, for the provider of a vendor's MCP server",
      reply: z.looseObject({ client_id: z.string(), redirect_uris: z.array(z.string()) }),
      async handle({ params }) {
        const toolkit = parts.catalogs.builtIn.findToolkit(params.toolkit);
        const client_id = toolkit?.kind === 'vendor_mcp' && clientDocumentUrlOf(parts, toolkit.slug);
        if (!client_id) throw notFound('client document', params.toolkit);
        return {
          client_id,
          client_name: 'Tollgate',
          client_uri: parts.publicUrl,
          redirect_uris: [redirectUriOf(parts, toolkit.slug)],
          grant_types: ['authorization_code', 'refresh_token'],
          response_types: ['code'],
          token_endpoint_auth_method: 'none',
        };
      },
    }),
  ];
}
