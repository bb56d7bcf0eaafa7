/** High enough that a millisecond which is charged twice shows in the ledger. */
export const PRICES = {
  pricing: { sandbox_usd_per_hour: 3.6 },
  compute: { cpu_usd_per_hour: 3.6 },
  limits: { requests_per_minute: 1e9 },
};
