export const compute = '';
