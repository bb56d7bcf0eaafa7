import type { TollgateError } from '../base/errors.ts';
import type { ReplyClaim } from '../base/reply-memory.ts';
import type { HostField } from './auth-methods.ts';

type Scalar = string | number | boolean;

type Target =
  /** Appended to the toolkit's base URL. Build it with `path`. */
  | { path: string }
  /** Another address of the app, absolute or relative to the base URL: on its origin or one of `otherOrigins`. */
  | { ownUrl: string }
  /** Any public address. The credential and the toolkit's headers are not sent. */
  | { publicUrl: string };

export type AppRequest = Target & {
  method: 'GET' | 'HEAD' | 'POST' | 'PUT' | 'PATCH' | 'DELETE';
  /** An undefined value is left out, and a list repeats its name. */
  query?: Record<string, Scalar | Scalar[] | undefined>;
  /** Names are in lower case. These override the toolkit's headers, and never the credential. */
  headers?: Record<string, string | undefined>;
  /** A URLSearchParams, FormData or Blob is sent in its own format, and anything else as JSON. */
  body?: unknown;
  /** The field of a JSON body that gets the account's user name, for an app that wants it there too. */
  usernameAs?: string;
  /** The reply's body is then a Buffer. */
  wantsBytes?: boolean;
  /** A reply that is an event stream then comes as `events`, with no time limit. Aborting this ends the request. */
  eventsUntil?: AbortSignal;
};

export interface AppReply {
  status: number;
  headers: Record<string, string | string[] | undefined>;
  /** Parsed if the app sent JSON, null if it sent nothing, else text. */
  body: unknown;
  /** Where the reply came from, after redirects. */
  url: string;
  /** In place of a body, if the request had `eventsUntil`. */
  events?: AsyncIterable<AppEvent> | undefined;
}

export interface AppEvent {
  type: string | undefined;
  id: string | undefined;
  retry: string | undefined;
  /** Parsed as a reply's body is. */
  data: unknown;
  /** A stream may send one reply's worth of bytes between answers. `holder` takes over the memory that this one needs. */
  markAsAnswer(holder: ReplyClaim | undefined): void;
}

/** Where a toolkit's requests go on this server. Its credential goes nowhere else. */
export interface Site {
  /** The app's name. */
  name: string;
  baseUrl: string;
  hostFields?: HostField[] | undefined;
  otherOrigins?: string[] | undefined;
  /** The operator's setting that replaced the app's addresses with `baseUrl`, if one did. */
  movedBy?: string | undefined;
  /** Sent with every request to the app. */
  headers?: Record<string, string> | undefined;
}

/** A request that a tool made, or an address that it handed to a service which fetches pages. */
export interface Visit {
  method: string;
  url: URL;
  /** Undefined if there was no answer, or if another service made the request. */
  status?: number;
  error?: TollgateError;
}

/** The record of one tool call's requests. */
export interface RequestLog {
  /** How many requests may have reached their host. A request that is still under way counts. */
  sent: number;
  /** Called for each request and each redirect, with the URL's query removed. */
  onVisit?: ((visit: Visit) => void) | undefined;
}
