import type { Platform } from '../platform.ts';

export const automationChores: ((platform: Platform, stopping: AbortSignal) => Promise<void>)[] = [];
