import type { Operation } from '../compiled.ts';
import type { OperationContext } from './context.ts';
import type { ApiEndpoint } from './endpoints.ts';
import { bodyOf, replyOf, withStatedType } from './media.ts';
import { parametersOf } from './parameters.ts';
import { resolve, Skip } from './references.ts';
import { ownServerOf } from './servers.ts';

/** Throws a Skip. */
export function operationOf(
  context: OperationContext,
  { method, path: written, source, parameters: listed, servers }: ApiEndpoint,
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
  if (isRead) leaveOutBody(context, method, source.requestBody);
  const body = isRead ? undefined : bodyOf(context, source.requestBody);
  const server = ownServerOf(context, servers);
  const { parameters, headers } = parametersOf(context, path, listed);
  return {
    method,
    path,
    ...(server !== undefined && { server }),
    parameters,
    ...(Object.keys(headers).length > 0 && { headers }),
    ...(body && { body: withStatedType(body, headers['content-type']) }),
    reply: {
      ...replyOf(context, source.responses),
      ...(context.filled.has('header:accept') && { accept: undefined }),
    },
  };
}

function leaveOutBody({ document, notes }: OperationContext, method: string, requestBody: unknown): void {
  const { required, content } = resolve(document, requestBody);
  if (required === true) throw new Skip(`It needs a body, which a ${method} request cannot carry.`);
  if (content) notes.add(`The optional body is left out, since a ${method} request cannot carry one.`);
}
