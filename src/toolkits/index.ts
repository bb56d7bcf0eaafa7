import type { Toolkit } from '../engine/catalog/toolkit.ts';
import { github } from './github/index.ts';

export const builtInToolkits: Toolkit[] = [github];
