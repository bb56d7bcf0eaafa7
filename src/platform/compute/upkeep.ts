import type { Platform } from '../platform.ts';

export async function computeUpkeep(_platform: Platform, _stopping: AbortSignal): Promise<void> {}

export async function stopCompute(_platform: Platform): Promise<void> {}
