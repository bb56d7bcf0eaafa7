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
  const path = pathOf(written, context.notes);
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

function pathOf(written: string, notes: Set<string>): string {
  // Authors add a fragment to list one path twice.
  const [route = ''] = written.split('#');
  // Rails writes an optional part as "(/{id})", and a real bracket after a backslash.
  const path = route.replace(/(?<!\\)\((\/[^()]*|[^()]*\/)\)/g, '$1').replace(/\\([()])/g, '$1');
  if (path !== route)
    notes.add('The brackets in the path are read as in a Rails route, with each optional part kept.');
  if (
    !/^\/(?![/\\])/.test(path) ||
    /[/\\](\.|%2e){1,2}([/\\?]|$)|\p{Cc}/iu.test(path) ||
    path.length > 2000
  ) {
    throw new Skip('Its path must start with one "/" and have no "." or ".." part.');
  }
  return path;
}

function leaveOutBody({ document, notes }: OperationContext, method: string, requestBody: unknown): void {
  const { required, content } = resolve(document, requestBody);
  if (required === true) throw new Skip(`It needs a body, which a ${method} request cannot carry.`);
  if (content) notes.add(`The optional body is left out, since a ${method} request cannot carry one.`);
}
