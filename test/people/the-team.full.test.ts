import { expect, test } from 'vitest';
import { apiFor } from '../support/api.ts';
import { newUser } from '../support/cli.ts';
