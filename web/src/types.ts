// The names that pages use for the server's types. Any other is Reply<'GET /v1/...'>, or Item<...> for a list.
export type * from '../../src/client/index.ts';
export type { AuthConfig } from '../../src/engine/composio/auth-configs.ts';
export type { AuthField, ToolkitDetails } from '../../src/engine/composio/catalog-wire.ts';
