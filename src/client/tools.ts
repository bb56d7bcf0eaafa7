export type { ToolInfo } from './index.ts';
