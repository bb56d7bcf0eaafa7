import type { Transaction } from '../../platform/billing/routes.ts';
import type { Body, Once } from '../calls.ts';
import { listMethod, method, Subject } from '../subject.ts';

// Where a method takes a `workspace_id`, the default is the key's own workspace. Only an operator may name another.

export class Workspaces extends Subject {
  /** The reply includes the first admin key. */
  create = method(this.api, 'POST /v1/workspaces');
  list = listMethod(this.api, 'GET /v1/workspaces');
}

/** A person's address can serve as their id. */
export class People extends Subject {
  /** Only this reply has the link of their invitation. */
  create = method(this.api, 'POST /v1/people');
  list = listMethod(this.api, 'GET /v1/people');
  get = method(this.api, 'GET /v1/people/{id}');
  update = method(this.api, 'PATCH /v1/people/{id}');
  /** Makes a new link, in place of their last. */
  invite = method(this.api, 'POST /v1/people/{id}/invitations');
  /** Ends their access and their work. The reply names the keys that they made and that still work. */
  remove = method(this.api, 'DELETE /v1/people/{id}');
}

export class Keys extends Subject {
  /** Only this reply has the key's value. */
  create = method(this.api, 'POST /v1/api_keys');
  list = listMethod(this.api, 'GET /v1/api_keys');
  /** `with_issued` also revokes the keys that it issued, itself or through others. */
  revoke = method(this.api, 'DELETE /v1/api_keys/{id}');
  /** Signs one browser in, with the rights of the calling key. */
  createSignInLink = method(this.api, 'POST /v1/sign_in_links');
}

/** The programs that people have let use an environment's MCP URL. */
export class McpClients extends Subject {
  list = listMethod(this.api, 'GET /v1/mcp_clients');
  revoke = method(this.api, 'DELETE /v1/mcp_clients/{id}');
}

/** Who changed environments, secrets, accounts, keys and people. */
export class History extends Subject {
  list = listMethod(this.api, 'GET /v1/history');
}

export class Billing extends Subject {
  balance = method(this.api, 'GET /v1/billing/balance');
  transactions = listMethod(this.api, 'GET /v1/billing/transactions');
  /** Tool calls and tokens, by day, environment and toolkit. */
  usage = method(this.api, 'GET /v1/usage/daily');
  /** Adds the entry that brings a transaction to `amount_usd`, which has no sign. Repeating it changes nothing. */
  correct = method(this.api, 'POST /v1/billing/transactions/{id}/corrections');

  credit(credit: Body<'POST /v1/billing/credits'>, once?: Once): Promise<Transaction> {
    return this.api.call('POST /v1/billing/credits', {}, credit, once);
  }
}

/** The URLs to which the workspace's events go. */
export class Webhooks extends Subject {
  /** Only this reply has the secret. */
  create = method(this.api, 'POST /v1/webhooks');
  list = listMethod(this.api, 'GET /v1/webhooks');
  get = method(this.api, 'GET /v1/webhooks/{id}');
  update = method(this.api, 'PATCH /v1/webhooks/{id}');
  delete = method(this.api, 'DELETE /v1/webhooks/{id}');
  rotateSecret = method(this.api, 'POST /v1/webhooks/{id}/rotate_secret');
  deliveries = listMethod(this.api, 'GET /v1/webhooks/{id}/deliveries');

  /** Sends one delivery again or, without one, all that have not arrived. */
  async replay(id: string, delivery_id?: string): Promise<{ replayed: number }> {
    if (!delivery_id)
      return { replayed: (await this.api.call('POST /v1/webhooks/{id}/replay', { id })).replayed };
    await this.api.call('POST /v1/webhooks/{id}/deliveries/{delivery_id}/replay', { id, delivery_id });
    return { replayed: 1 };
  }
}
