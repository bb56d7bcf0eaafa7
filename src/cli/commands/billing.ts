import { BillingClient } from '../../client/billing.ts';
import { withClient } from '../connection.ts';
import { note, print, printTable } from '../terminal.ts';
import { type OutputOptions, printJson } from './output.ts';

interface LedgerOptions extends OutputOptions {
  workspace?: string;
}

/** Makes one request, and prints its reply as JSON or through `show`. */
export async function report<Reply>(
  options: OutputOptions,
  ask: (billing: BillingClient) => Promise<Reply>,
  show: (reply: Reply) => void,
): Promise<void> {
  const reply = await withClient(options, (client) => ask(new BillingClient(client.http)));
  if (options.json) printJson(reply);
  else show(reply);
}

export function balance(options: LedgerOptions): Promise<void> {
  return report(
    options,
    (billing) => billing.getBalance(options.workspace),
    ({ balance_usd, require_credit }) => {
      print(signed(balance_usd));
      if (require_credit && balance_usd <= 0) {
        note('Nothing new starts until the operator adds credit, with: tollgate billing credit USD');
      }
    },
  );
}

export function transactions(options: LedgerOptions & { limit: number }): Promise<void> {
  return report(
    options,
    (billing) => billing.listTransactions(options.limit, options.workspace),
    (entries) =>
      printTable(
        ['TIME', 'AMOUNT', 'BALANCE', 'FOR', 'DESCRIPTION'],
        entries.map(({ created_at, amount_usd, balance_usd, subject_id, description }) => [
          created_at,
          signed(amount_usd),
          signed(balance_usd),
          subject_id ?? '',
          description,
        ]),
        'No credits or charges yet.',
      ),
  );
}

export function credit(usd: number, options: LedgerOptions & { description?: string }): Promise<void> {
  return report(
    options,
    (billing) => billing.addCredit(usd, options.workspace, options.description),
    ({ amount_usd, balance_usd }) =>
      print(`Added ${signed(amount_usd)}. The balance is ${signed(balance_usd)}.`),
  );
}

/** To the millionth, as the ledger is: a second of sandbox time costs less than a hundredth of a cent. */
function signed(usd: number): string {
  return usd.toLocaleString('en', { style: 'currency', currency: 'USD', maximumFractionDigits: 6 });
}
