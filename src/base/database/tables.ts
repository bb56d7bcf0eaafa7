/**
 * The rows as they are stored. Each subject adds its own tables, in its `rows.ts`. Times are milliseconds since the
 * epoch, `*_micros` are millionths of a dollar, and `sealed_*` columns are encrypted.
 */
export interface Tables {
  migrations: { version: number };
  /** Values that the whole installation shares, such as its sealed CA. */
  installation: { name: string; value: string };
}
