import type { Command } from 'commander';

export function addTriggers(_program: Command): void {}
