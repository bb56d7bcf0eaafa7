import type { Command } from 'commander';

export function addTools(_program: Command): void {}
