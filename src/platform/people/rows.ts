import type { Row } from '../../base/database/row.ts';

/** A person's access has ended, and their work is not yet known to have stopped. */
export interface StopOrderRow extends Row {
  person_id: string;
  reason: 'person_removed' | 'person_invited_again';
}

declare module '../../base/database/tables.ts' {
  interface Tables {
    stop_orders: StopOrderRow;
  }
}
