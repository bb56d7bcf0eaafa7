import { AsyncLocalStorage } from 'node:async_hooks';

interface RequestKey {
  keyId: string;
  keyName: string;
  signInId?: string | undefined;
  workspaceId: string;
  personId: string | null;
  subjectId: string | null;
}

export interface RequestContext {
  id: string;
  /** The route's template, such as /v1/sessions/{id}. Undefined until the request is routed, or if no route matches. */
  route?: string;
  /** Set once the request's key is known. */
  caller?: RequestKey | undefined;
  /** For a page, the key that the browser is signed in with, once the page has asked. */
  visitor?: RequestKey | undefined;
  /** The code of the error that the request was answered with. */
  error?: string;
}

/** The request that the running code serves. Work that a request starts, such as a run, keeps it. */
export const requestContext = new AsyncLocalStorage<RequestContext>();

export function currentRequestId(): string | undefined {
  return requestContext.getStore()?.id;
}
