export type TriggerTables = Record<never, never>;
