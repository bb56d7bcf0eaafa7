import type { TollgateError } from '../base/errors.ts';

type Scalar = string | number | boolean;

type Target =
  /** Appended to the toolkit's base URL. Build it with `path`. */
  | { path: string }
  /** Another address of the app, absolute or relative to the base URL: on its origin or one of `otherOrigins`. */
  | { ownUrl: string }
  /** Anywhere public. The credential and the toolkit's headers stay behind. */
  | { publicUrl: string };

export type AppRequest = Target & {
  method: 'GET' | 'HEAD' | 'POST' | 'PUT' | 'PATCH' | 'DELETE';
  /** An undefined value is left out, and a list repeats its name. */
  query?: Record<string, Scalar | Scalar[] | undefined>;
  /** In lower case. They outrank the toolkit's, and never the credential. */
  headers?: Record<string, string | undefined>;
  /** A URLSearchParams, FormData or Blob goes as what it is, and anything else as JSON. */
  body?: unknown;
  /** The reply's body is then a Buffer. */
  wantsBytes?: boolean;
};

export interface AppReply {
  status: number;
  headers: Record<string, string | string[] | undefined>;
  /** Parsed if the app sent JSON, null if it sent nothing, else text. */
  body: unknown;
  /** Where the reply came from, after redirects. */
  url: string;
}

/** Where a toolkit's requests go on this server. Its credential goes nowhere else. */
export interface Site {
  /** The app's. */
  name: string;
  baseUrl: string;
  otherOrigins?: string[] | undefined;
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

/** What is noted of the requests of one tool call. */
export interface Trail {
  /** How many may have reached their host. One that is still under way counts. */
  sent: number;
  /** Is told of each, redirects too, without its query. */
  onVisit?: ((visit: Visit) => void) | undefined;
}
