import type { Balance, Transaction } from '../../platform/billing/routes.ts';
import type { DailyUsage } from '../../platform/billing/usage/routes.ts';
import { type InWorkspace, type ListOptions, Subject } from '../subject.ts';
import { type Once, part, withQuery } from '../transport.ts';

export class Billing extends Subject {
  balance(options: InWorkspace = {}): Promise<Balance> {
    return this.http.json('GET', withQuery('/v1/billing/balance', options));
  }

  transactions(options?: ListOptions<InWorkspace>): Promise<Transaction[]> {
    return Array.fromAsync(this.http.items<Transaction>('/v1/billing/transactions', options));
  }

  /** Tool calls and tokens, by day, environment and toolkit. */
  usage(options: { days?: number } = {}): Promise<DailyUsage> {
    return this.http.json('GET', withQuery('/v1/usage/daily', options));
  }

  credit(
    credit: InWorkspace & { amount_usd: number; description?: string },
    once?: Once,
  ): Promise<Transaction> {
    return this.http.json('POST', '/v1/billing/credits', credit, once);
  }

  /** Adds the entry that brings a transaction to `amount_usd`, which has no sign. Repeating it changes nothing. */
  correct(
    id: string,
    correction: InWorkspace & { amount_usd: number; description?: string },
  ): Promise<Transaction> {
    return this.http.json('POST', `/v1/billing/transactions/${part(id)}/corrections`, correction);
  }
}
