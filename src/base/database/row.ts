export type Json = string;

export interface Row {
  id: string;
  created_at: number;
}

export interface OwnedRow extends Row {
  workspace_id: string;
}

export type Flag = 0 | 1;
