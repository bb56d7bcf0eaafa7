export type ApprovalTables = Record<never, never>;
