/** Which replica runs a browser. The row outlasts the browser, so the next one starts on the same replica. */
interface BrowserRow {
  /** A digest of whose browser it is. */
  id: string;
  instance_id: string;
  used_at: number;
}

declare module '../../../base/database/tables.ts' {
  interface Tables {
    browsers: BrowserRow;
  }
}
