import type { Command } from 'commander';

export function addCompute(_program: Command): void {}
