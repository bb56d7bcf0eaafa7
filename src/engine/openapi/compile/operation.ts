import type { JsonObject } from '../../../base/json.ts';
import type { About, Operation } from '../compiled.ts';
import type { Definitions } from './definitions.ts';
import type { ApiEndpoint } from './endpoints.ts';
import { bodyOf, replyOf } from './media.ts';
import { parametersOf } from './parameters.ts';
import { resolveIfAble, Skip } from './references.ts';
import { ownServerOf, serverOf } from './servers.ts';

/** `filled` are the places that the toolkit fills itself. Throws a Skip. */
export function operationOf(
  document: JsonObject,
  definitions: Definitions,
  about: About,
  filled: Set<string>,
  { method, path: written, source, parameters, servers }: ApiEndpoint,
): Operation {
  if (source.deprecated === true) throw new Skip('It is deprecated.');
  // Authors add a fragment to list one path twice.
  const [path = ''] = written.split('#');
  if (
    !/^\/(?![/\\])/.test(path) ||
    /[/\\](\.|%2e){1,2}([/\\?]|$)|\p{Cc}/iu.test(path) ||
    path.length > 2000
  ) {
    throw new Skip('Its path must start with one "/" and have no "." or ".." part.');
  }
  const isRead = method === 'GET' || method === 'HEAD';
  if (isRead && resolveIfAble(document, source.requestBody).required === true) {
    throw new Skip(`It needs a body, which a ${method} request cannot carry.`);
  }
  const [server, main] = [serverOf(servers), serverOf(document.servers)];
  const body = isRead ? undefined : bodyOf(document, definitions, source.requestBody);
  return {
    method,
    path,
    ...(server !== undefined &&
      server !== main &&
      server !== about.baseUrl && {
        server: ownServerOf(server, [about.baseUrl, main ?? ''], about.otherOrigins ?? []),
      }),
    parameters: parametersOf(document, definitions, { path, listed: parameters, filled }),
    ...(body && { body }),
    reply: {
      ...replyOf(document, definitions, source.responses),
      ...(filled.has('header:accept') && { accept: undefined }),
    },
  };
}
