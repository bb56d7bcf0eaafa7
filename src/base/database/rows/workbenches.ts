export type WorkbenchTables = Record<never, never>;
