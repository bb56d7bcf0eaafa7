export type ComputeTables = Record<never, never>;
